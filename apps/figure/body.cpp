#include "figure/anatomy.hpp"
#include "figure/loft.hpp"

namespace throng::apps::figure {
namespace {

void add_head(std::vector<Primitive>& parts) {
  add_loft(parts[skin], {.rings = ellipsoid({0.138f, 0.165f, 0.145f}, 12),
                         .joints = {head},
                         .origin = {0, 1.60f, 0.012f},
                         .segments = 20,
                         .band = face_band});
  add_loft(parts[skin], {.rings = ellipsoid({0.019f, 0.022f, 0.022f}, 4),
                         .joints = {head},
                         .origin = {0, 1.575f, 0.152f},
                         .segments = 6});
  for (const Side side : {Side::left, Side::right}) {
    add_loft(parts[skin],
             {.rings = ellipsoid({0.017f, 0.034f, 0.022f}, 4),
              .joints = {head},
              .origin = {0.139f, 1.585f, 0.012f},
              .segments = 6},
             side);
  }
  add_loft(parts[skin],
           {.rings = {{1.48f, 0.05f, 0.05f}, {1.42f, 0.05f, 0.05f}, {1.37f, 0.062f, 0.056f}}, .joints = {neck, chest}});
  // A cap, tipped back from the brow to the nape.
  add_loft(parts[hair], {.rings = {{0.176f},
                                   {0.168f, 0.052f, 0.056f},
                                   {0.142f, 0.102f, 0.110f},
                                   {0.098f, 0.138f, 0.152f},
                                   {0.046f, 0.153f, 0.174f},
                                   {0.008f, 0.151f, 0.176f},
                                   {-0.004f, 0.128f, 0.142f}},
                         .joints = {head},
                         .origin = {0, 1.608f, 0.006f},
                         .turn = {-33, 0, 5},
                         .segments = 20});
}

void add_trunk(std::vector<Primitive>& parts) {
  add_loft(parts[shirt], {.rings = {{1.412f},
                                    {1.405f, 0.070f, 0.060f},
                                    {1.384f, 0.160f, 0.080f},
                                    {1.335f, 0.196f, 0.104f},
                                    {1.25f, 0.176f, 0.120f, 0.006f},
                                    {1.16f, 0.162f, 0.116f, 0.008f},
                                    {1.07f, 0.152f, 0.110f, 0.006f},
                                    {0.99f, 0.156f, 0.112f},
                                    {0.92f, 0.170f, 0.120f},
                                    {0.91f, 0.150f, 0.100f}},
                          .joints = {chest, spine, hips},
                          .segments = 18,
                          .band = shirt_band});
  add_loft(
      parts[trousers],
      {.rings = {{0.93f, 0.156f, 0.106f}, {0.87f, 0.160f, 0.100f, -0.010f}, {0.82f, 0.125f, 0.080f, -0.014f}, {0.775f}},
       .joints = {hips},
       .segments = 14});
}

void add_arm(std::vector<Primitive>& parts, Side side) {
  const glm::vec3 below_shoulder(bones[upper_arm].place.x, 0, 0);
  add_loft(parts[shirt],
           {.rings = {{1.372f},
                      {1.360f, 0.032f, 0.040f},
                      {1.322f, 0.053f, 0.064f},
                      {1.26f, 0.057f, 0.066f},
                      {1.17f, 0.057f, 0.061f},
                      {1.165f, 0.040f, 0.040f}},
            .joints = {upper_arm},
            .origin = below_shoulder},
           side);
  add_loft(parts[skin],
           {.rings = {{1.18f, 0.045f, 0.048f},
                      {1.12f, 0.043f, 0.046f},
                      {1.07f, 0.041f, 0.043f},
                      {1.01f, 0.043f, 0.045f},
                      {0.92f, 0.035f, 0.037f},
                      {0.86f, 0.028f, 0.031f},
                      {0.82f, 0.031f, 0.047f},
                      {0.77f, 0.029f, 0.049f},
                      {0.73f, 0.020f, 0.034f},
                      {0.715f}},
            .joints = {upper_arm, forearm, hand},
            .origin = below_shoulder,
            .segments = 10},
           side);
  add_loft(parts[skin],
           {.rings = ellipsoid({0.016f, 0.038f, 0.016f}, 4),
            .joints = {hand},
            .origin = below_shoulder + glm::vec3(-0.008f, 0.805f, 0.052f),
            .turn = {-35, 0, 0},
            .segments = 6},
           side);
}

void add_leg(std::vector<Primitive>& parts, Side side) {
  const glm::vec3 below_hip(bones[thigh].place.x, 0, 0);
  add_loft(parts[trousers],
           {.rings = {{0.91f, 0.062f, 0.080f},
                      {0.85f, 0.082f, 0.098f},
                      {0.78f, 0.084f, 0.094f},
                      {0.66f, 0.077f, 0.083f},
                      {0.54f, 0.066f, 0.070f},
                      {0.48f, 0.063f, 0.067f},
                      {0.42f, 0.062f, 0.067f},
                      {0.32f, 0.061f, 0.067f, -0.004f},
                      {0.16f, 0.050f, 0.053f},
                      {0.09f, 0.048f, 0.051f}},
            .joints = {hips, thigh, shin, foot},
            .origin = below_hip},
           side);
  // Turned so that its top is the toe, and its back the top of the shoe.
  add_loft(parts[shoes],
           {.rings = {{0.185f, 0, 0, -0.03f},
                      {0.170f, 0.036f, 0.022f, -0.028f},
                      {0.125f, 0.056f, 0.036f, -0.036f},
                      {0.06f, 0.057f, 0.047f, -0.047f},
                      {0.0f, 0.054f, 0.058f, -0.058f},
                      {-0.05f, 0.047f, 0.052f, -0.052f},
                      {-0.072f, 0.028f, 0.034f, -0.044f},
                      {-0.078f, 0, 0, -0.042f}},
            .joints = {foot},
            .origin = below_hip,
            .turn = {90, 0, 0},
            .segments = 10},
           side);
}

}  // namespace

Mesh make_body() {
  Mesh body{.name = "Body"};
  for (const MaterialIndex stuff : {skin, hair, shirt, trousers, shoes}) body.primitives.push_back({.material = stuff});
  add_head(body.primitives);
  add_trunk(body.primitives);
  for (const Side side : {Side::left, Side::right}) {
    add_arm(body.primitives, side);
    add_leg(body.primitives, side);
  }
  return body;
}

}  // namespace throng::apps::figure
