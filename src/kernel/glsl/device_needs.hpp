#pragma once

#include <string>

#include "gpu/device/adapter.hpp"
#include "kernel/glsl/form.hpp"

namespace throng::detail::kernel {

/// The lines of GLSL that ask a device for what a kernel needs: 64-bit integers, and floats that keep NaN, infinity and
/// the sign of zero. Throws, naming a line of the kernel, if the device lacks something that it cannot do without.
[[nodiscard]] std::string declare_device_needs(const Form& form, const Adapter& adapter);

}  // namespace throng::detail::kernel
