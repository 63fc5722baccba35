#pragma once

#include <string>

#include <draco/compression/config/compression_shared.h>

namespace throng::test {

/// Red above blue.
std::string png();
/// Eight by eight, and grey.
std::string jpeg();
std::string black_png(int side);
/// Red above a blue whose alpha is 64, interlaced, after a compressed comment.
std::string palette_png(std::string comment);
/// With no cyan, half magenta, full yellow and 55/255 black.
std::string progressive_cmyk_jpeg(int side);
/// The triangle, with each vertex bound to the joint whose number is its x modulo 2.
std::string encode_draco(draco::MeshEncoderMethod method);
/// A bumpy grid, with a position, a normal and texture coordinates that are quantised and predicted, and metadata.
std::string encode_draco_grid(int speed);

}  // namespace throng::test
