#pragma once

/// Tells the kernel compiler what a function means on the GPU, in place of its body. src/kernel/README.md lists the
/// kinds. Only `throng-embed` sees it.
#ifdef THRONG_DETAIL_EMBEDDING
#define THRONG_DETAIL_ON_DEVICE(kind) __attribute__((annotate("throng::" #kind)))
#else
#define THRONG_DETAIL_ON_DEVICE(kind)
#endif
