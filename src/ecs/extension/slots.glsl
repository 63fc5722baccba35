// What the shaders of the layers above may use of a world: `throng_place_of`.
#include "ecs/storage/slots.glsl"
