#include "formats/anvil/games.hpp"

#include <array>

#include "formats/core/error.hpp"

namespace mipfs::anvil {
namespace {

// GlobalMetaFile, and later PrefetchingFileInfos too.
constexpr auto early_reserved_ids = std::to_array<uint64_t>({16});
constexpr auto later_reserved_ids = std::to_array<uint64_t>({16, 145});

constexpr auto all_generations = std::to_array<Generation>({
    {.forge_version = 26,
     .id_bytes = 4,
     .first_set_at = 32,
     .name_row_bytes = 188,
     .reserved_ids = early_reserved_ids,
     .entry_prefix_bytes = 440,
     .directory_links = false,
     .id_at = 1,
     .class_at = 5,
     .marker_at = 0},
    {.forge_version = 27,
     .id_bytes = 8,
     .first_set_at = 36,
     .name_row_bytes = 192,
     .reserved_ids = later_reserved_ids,
     .entry_prefix_bytes = 0,
     .directory_links = true,
     .id_at = 0,
     .class_at = 8,
     .marker_at = 12},
});
constexpr const Generation* narrow_ids = &all_generations.front();
constexpr const Generation* wide_ids = &all_generations.back();

constexpr auto lzo2a_ids = std::to_array<CodecId>({{2, Codec::lzo2a}});
constexpr auto lzo1x_ids = std::to_array<CodecId>({{0, Codec::lzo1x}, {1, Codec::lzo1x}});
constexpr auto oodle_ids = std::to_array<CodecId>({{3, Codec::oodle}, {4, Codec::oodle}});
constexpr auto zstd_ids = std::to_array<CodecId>({{5, Codec::zstd}});

constexpr auto skateboarding_formats = std::to_array<FormatCode>({
    {0, Dxgi::bgra8_unorm},
    {2, Dxgi::bc1_unorm},
    {3, Dxgi::bc1_unorm},
    {4, Dxgi::bc2_unorm},
    {5, Dxgi::bc3_unorm},
    {12, Dxgi::bc3_unorm},
});

constexpr auto wildlands_formats = std::to_array<FormatCode>({
    {0, Dxgi::bgra8_unorm},
    {1, Dxgi::rgba8_snorm},
    {2, Dxgi::bc1_unorm},
    {3, Dxgi::bc1_unorm},
    {4, Dxgi::bc2_unorm},
    {5, Dxgi::bc3_unorm},
    {6, Dxgi::bc4_unorm},
    {7, Dxgi::bc5_unorm},
    {8, Dxgi::bc6h_uf16},
    {9, Dxgi::bc7_unorm},
    {10, Dxgi::a8_unorm},
    {11, Dxgi::r8_unorm},
    {19, Dxgi::rgba16_float},
});

constexpr auto later_formats = std::to_array<FormatCode>({
    {0, Dxgi::bgra8_unorm},
    {1, Dxgi::rgba8_snorm},
    {2, Dxgi::bc1_unorm},
    {3, Dxgi::bc1_unorm},
    {4, Dxgi::bc2_unorm},
    {5, Dxgi::bc3_unorm},
    {6, Dxgi::bc4_unorm},
    {7, Dxgi::bc5_unorm},
    {8, Dxgi::bc6h_uf16},
    {9, Dxgi::bc6h_sf16},
    {10, Dxgi::bc7_unorm},
    {11, Dxgi::a8_unorm},
    {12, Dxgi::r8_unorm},
    {20, Dxgi::rgba16_float},
});

constexpr auto all_games = std::to_array<Game>({
    {.name = "shaun-white-skateboarding",
     .generation = narrow_ids,
     .block_version = 1,
     .codecs = lzo2a_ids,
     .chunk_count_bytes = 2,
     .chunk_size_bytes = 2,
     .map = {.first = {.size_at = 9, .format_at = 21, .dimension_at = 25, .mips_at = 33},
             .gamma_at = 29,
             .tag_at = 76,
             .compiled_class_at = 81,
             .length_at = 85,
             .tail_bytes = 60,
             .second = {.size_at = 8, .format_at = 24, .dimension_at = 28, .mips_at = 20}},
     .formats = skateboarding_formats,
     .layer_order = LayerOrder::by_layer,
     .reuses_ids = true},
    {.name = "ghost-recon-wildlands",
     .generation = wide_ids,
     .block_version = 1,
     .codecs = lzo1x_ids,
     .chunk_count_bytes = 4,
     .chunk_size_bytes = 2,
     .map = {.first = {.size_at = 13, .format_at = 25, .dimension_at = 29, .mips_at = 37},
             .gamma_at = 33,
             .mip_list_at = 55,
             .tag_at = 59,
             .compiled_class_at = 68,
             .length_at = 120,
             .second = {.size_at = 80, .format_at = 96, .dimension_at = 100, .mips_at = 92}},
     .formats = wildlands_formats,
     .mods_copy_mips = true},
    {.name = "ghost-recon-breakpoint",
     .generation = wide_ids,
     .block_version = 3,
     .codecs = oodle_ids,
     .chunk_count_bytes = 4,
     .chunk_size_bytes = 4,
     .map = {.first = {.size_at = 13, .format_at = 25, .dimension_at = 29, .mips_at = 37},
             .gamma_at = 33,
             .mip_list_at = 51,
             .tag_at = 55,
             .compiled_class_at = 64,
             .padded_length_at = 116,
             .length_at = 120,
             .second = {.size_at = 76, .format_at = 92, .dimension_at = 96, .mips_at = 88}},
     .formats = later_formats,
     .mods_copy_mips = true},
    {.name = "riders-republic",
     .generation = wide_ids,
     .block_version = 2,
     .codecs = zstd_ids,
     .chunk_count_bytes = 4,
     .chunk_size_bytes = 4,
     .one_record_entries = true,
     .map =
         {.first = {.size_at = 13, .array_size_at = 25, .format_at = 29, .dimension_at = 33, .mips_at = 41},
          .gamma_at = 37,
          .mip_list_at = 59,
          .tag_at = 63,
          .compiled_class_at = 72,
          .length_at = 128,
          .second =
              {.size_at = 80, .array_size_at = 92, .format_at = 100, .dimension_at = 104, .mips_at = 96}},
     .formats = later_formats,
     .layer_order = LayerOrder::by_level},
});

}  // namespace

std::span<const Generation> generations() { return all_generations; }
std::span<const Game> games() { return all_games; }

uint8_t index_of(const Game& game) { return static_cast<uint8_t>(&game - all_games.data()); }

const Game& game_at(uint8_t index) {
  require(index < all_games.size(), "there is no Anvil game {}", index);
  return all_games[index];
}

}  // namespace mipfs::anvil
