// What every Throng shader starts from. Addresses are uvec2, low word first, so no 64-bit type is needed.
#ifndef THRONG_GPU_GLSL
#define THRONG_GPU_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require

layout(buffer_reference, scalar, buffer_reference_align = 4) buffer ThrongWords { uint at[]; };

bool throng_is_null(uvec2 address) { return (address.x | address.y) == 0u; }

uvec2 throng_offset(uvec2 address, uint bytes) {
  uint carry;
  const uint low = uaddCarry(address.x, bytes, carry);
  return uvec2(low, address.y + carry);
}

// The workgroup's number in a dispatch of any size. It can exceed the number that was asked for.
#define throng_group() (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)

#endif
