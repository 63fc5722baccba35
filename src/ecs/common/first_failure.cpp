#include "ecs/common/first_failure.hpp"

#include "core/fail.hpp"
#include "gpu/commands/fault_log.hpp"

namespace throng::detail::ecs {

namespace {

std::exception_ptr joined(const std::exception_ptr& first, const DeviceFault& fault) noexcept {
  try {
    try {
      std::rethrow_exception(first);
    } catch (const Error& error) {
      std::throw_with_nested(DeviceFault(error.code(), fmt::format("{}\n{}", error.what(), fault.what())));
    }
  } catch (const DeviceFault&) {
    return std::current_exception();
  } catch (...) {
    return std::make_exception_ptr(fault);
  }
}

}  // namespace

void rethrow_blaming(std::string_view label, const std::exception_ptr& thrown) {
  const auto nest = [&](ErrorCode code, std::string_view what) {
    std::throw_with_nested(Error(code, fmt::format("{}: {}", label, what)));
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceFault&) {
    throw;  // It names the system that made it, which need not be the one that waited.
  } catch (const Error& error) {
    nest(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    nest(ErrorCode::out_of_memory, "the host is out of memory");
  } catch (const std::exception& error) {
    nest(ErrorCode::system_failed, error.what());
  } catch (...) {
    nest(ErrorCode::system_failed, "it threw something that is not a std::exception");
  }
  std::terminate();
}

void FirstFailure::blame(std::string_view label, const std::exception_ptr& thrown) noexcept {
  try {
    rethrow_blaming(label, thrown);
  } catch (...) {
    note(std::current_exception());
  }
}

void FirstFailure::note(const std::exception_ptr& thrown) noexcept {
  if (!failure_) {
    failure_ = thrown;
    return;
  }
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceFault& fault) {
    failure_ = joined(failure_, fault);
  } catch (...) {  // NOLINT(bugprone-empty-catch): only the first is kept.
  }
}

}  // namespace throng::detail::ecs
