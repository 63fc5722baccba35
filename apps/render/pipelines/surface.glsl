// The base colour of a character's fragment.

// Pipelines for opaque surfaces leave the discard out, which lets depth be tested before shading.
layout(constant_id = 0) const bool cuts_out = false;

layout(set = 1, binding = 0) uniform sampler2D base_texture;

layout(push_constant) uniform Push { layout(offset = 64) float alpha_cutoff; };

layout(location = 0) in vec2 coordinates;
layout(location = 1) in vec4 colour;

vec3 base_colour_or_discard() {
  const vec4 base = colour * texture(base_texture, coordinates);
  if (cuts_out && base.a < alpha_cutoff) discard;
  return clamp(base.rgb, 0.0, 1.0);
}
