#include "core/worker_scope.hpp"

namespace throng::detail {
namespace {

thread_local int open_worker_scopes = 0;

}  // namespace

WorkerScope::WorkerScope() noexcept { ++open_worker_scopes; }
WorkerScope::~WorkerScope() { --open_worker_scopes; }
bool WorkerScope::is_open() noexcept { return open_worker_scopes != 0; }

}  // namespace throng::detail
