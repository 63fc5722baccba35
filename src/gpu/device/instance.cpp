#include "gpu/device/instance.hpp"

#include <vector>

#include "core/fail.hpp"
#include "core/platform.hpp"

namespace throng::detail {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* log) noexcept {
  const auto& sink = *static_cast<std::function<void(std::string_view)>*>(log);
  if (sink) sink(data->pMessage);
  return VK_FALSE;
}

}  // namespace

Instance::Instance(const ContextOptions& options, std::span<const char* const> extensions) : log_(options.log) {
  options.adopt != nullptr ? adopt(options.adopt->handles) : create(options, extensions);
}

Instance::Instance(const VulkanHandles& adopted) { adopt(adopted); }

Instance::~Instance() { destroy(); }

void Instance::adopt(const VulkanHandles& handles) {
  if (handles.get_instance_proc_addr == nullptr || handles.instance == VK_NULL_HANDLE) {
    fail(ErrorCode::invalid_argument, "VulkanHandles::{} is null; give the application's own",
         handles.instance == VK_NULL_HANDLE ? "instance" : "get_instance_proc_addr");
  }
  adopted_ = true;
  entry = handles.get_instance_proc_addr;
  handle = handles.instance;
  load_functions(functions, entry, handle);
  debug = load_debug_functions(entry, handle);
}

void Instance::create(const ContextOptions& options, std::span<const char* const> wanted) {
  void* found = options.vulkan_entry != nullptr ? options.vulkan_entry : platform::load_vulkan_entry();
  if (found == nullptr) {
    fail(ErrorCode::unsupported,
         "there is no Vulkan loader; install libvulkan1 and the GPU's driver, or mesa-vulkan-drivers");
  }
  entry = reinterpret_cast<PFN_vkGetInstanceProcAddr>(found);

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = forward_message,
      .pUserData = &log_};
  const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                         .enabledValidationFeatureCount = 1,
                                         .pEnabledValidationFeatures = &synchronisation};
  const char* const layers[] = {"VK_LAYER_KHRONOS_validation"};
  const bool has_names = options.validation || options.debug_names;
  // Without this the loader hides drivers that sit on another API, such as MoltenVK.
  const bool lists_portable = offers_extension(
      [this](std::uint32_t* count, VkExtensionProperties* offered) {
        return reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
            entry(VK_NULL_HANDLE, "vkEnumerateInstanceExtensionProperties"))(nullptr, count, offered);
      },
      VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  std::vector<const char*> extensions(wanted.begin(), wanted.end());
  if (has_names) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (options.validation) extensions.push_back(VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME);
  if (lists_portable) extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
  const VkInstanceCreateFlags portable = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Throng", .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = options.validation ? &features : nullptr,
                                  .flags = lists_portable ? portable : 0,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = options.validation ? 1u : 0u,
                                  .ppEnabledLayerNames = layers,
                                  .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  const auto create_instance = reinterpret_cast<PFN_vkCreateInstance>(entry(VK_NULL_HANDLE, "vkCreateInstance"));
  check(create_instance(&info, nullptr, &handle), "start Vulkan");
  try {
    load_functions(functions, entry, handle);
    if (has_names) debug = load_debug_functions(entry, handle);
    if (!options.validation) return;
    VkDebugUtilsMessengerEXT made = VK_NULL_HANDLE;
    check(debug.vkCreateDebugUtilsMessengerEXT(handle, &messenger, nullptr, &made), "listen to the validation layers");
    messenger_ = made;
  } catch (...) {
    destroy();
    throw;
  }
}

void Instance::destroy() noexcept {
  if (messenger_ != VK_NULL_HANDLE) debug.vkDestroyDebugUtilsMessengerEXT(handle, messenger_, nullptr);
  if (!adopted_ && functions.vkDestroyInstance != nullptr) functions.vkDestroyInstance(handle, nullptr);
}

}  // namespace throng::detail
