#include "ensembles_3.hpp"
#include "epidemic.kernels.hpp"

namespace ensemble_page {

void plot(double x, double y);

void many_ticks(throng::World& world) {
#include "ensembles_2.inc"
}

void many_runs(throng::Context& gpu) {
#include "ensembles_3.inc"
}

}  // namespace ensemble_page
