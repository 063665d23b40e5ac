#pragma once

#include <cstdint>

// Names and values follow Microsoft's DDS_HEADER and DDS_HEADER_DXT10.
namespace mipfs::dds {

inline constexpr uint32_t required_flags = 0x1007;
inline constexpr uint32_t flag_pitch = 0x8;
inline constexpr uint32_t flag_mip_count = 0x20000;
inline constexpr uint32_t flag_linear_size = 0x80000;
inline constexpr uint32_t flag_depth = 0x800000;

inline constexpr uint32_t caps_complex = 0x8;
inline constexpr uint32_t caps_texture = 0x1000;
inline constexpr uint32_t caps_mipmap = 0x400000;
inline constexpr uint32_t caps2_cube = 0x200;
inline constexpr uint32_t caps2_all_faces = 0xFC00 | caps2_cube;
inline constexpr uint32_t caps2_volume = 0x200000;

inline constexpr uint32_t dimension_1d = 2;
inline constexpr uint32_t dimension_2d = 3;
inline constexpr uint32_t dimension_3d = 4;
inline constexpr uint32_t misc_cube = 0x4;
inline constexpr uint32_t alpha_premultiplied = 2;

// NVIDIA's convention is the only way for a legacy header to say sRGB. DirectXTex honours it.
inline constexpr uint32_t nvidia_version = 0x00020008;
inline constexpr uint32_t nvidia_srgb = 0x40000000;

}  // namespace mipfs::dds
