// Run by the build: writes the accessors that confetti.vert includes.
#include <throng/shader/glsl_file.hpp>

#include "confetti_query.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  throng::write_glsl(argv[1], throng::render_glsl(confetti_query(), "push.confetti"));
}
