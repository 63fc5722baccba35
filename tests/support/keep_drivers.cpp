// A library that the asan preset preloads into every test. Vulkan's loader unloads the driver and the layer before the
// program ends, and LeakSanitizer would then take all that their globals hold for leaks.
#include <dlfcn.h>

namespace {

[[gnu::constructor]] void keep_drivers_loaded() {
  dlopen("libvulkan_lvp.so", RTLD_LAZY | RTLD_NODELETE);
  dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_NODELETE);
}

}  // namespace
