#include "formats/tiling/untile.hpp"

#include <mutex>

#include "formats/core/error.hpp"

namespace mipfs::tiling {
namespace {

constexpr uint32_t longest_run = 16;
/// Bands are fetched together up to this size, which leaves them in the processor's cache.
constexpr uint64_t fetch_limit = 256 << 10;

/// A stretch of the stored bytes.
struct Window {
  uint64_t begin = 0;
  SharedBytes bytes;

  bool covers(uint64_t from, uint64_t to) const { return from >= begin && to - begin <= bytes.size(); }

  const uint8_t* at(uint64_t address, uint64_t size) const {
    require(fits(address - begin, size, bytes.size()),
            "the layout puts pixels at {}, outside the stored data", address);
    return bytes.data() + (address - begin);
  }
};

/// The order within a tile. A *run* is a piece of a row that is stored in one piece.
struct Pattern {
  Pattern(const Layout& layout, uint32_t element) : run_bytes(element) {
    const auto column = [&](uint32_t bytes) { return layout.address(bytes / element, 0, 0); };
    for (; run_count > 1 && run_bytes < longest_run && column(run_bytes) == run_bytes; run_count /= 2)
      run_bytes *= 2;
    for (uint32_t run = 0; run < run_count; ++run) runs[run] = column(run * run_bytes);
    for (uint32_t y = 0; y < tile_side; ++y) rows[y] = layout.address(0, y, 0);
  }

  uint32_t run_bytes;
  uint32_t run_count = tile_side;  ///< in one row of a tile
  std::array<uint64_t, tile_side> runs{};
  std::array<uint64_t, tile_side> rows{};
};

/// Bytes `left` to `right` of some rows of a surface, all in one row of tiles.
struct Patch {
  uint64_t surface = 0;  ///< its offset in the stored bytes
  uint32_t y = 0;
  uint32_t z = 0;
  uint32_t height = 0;
  uint32_t left = 0;
  uint32_t right = 0;
};

/// The gather loop. It goes tile by tile, so that each stored cache line is visited once.
template <uint32_t RunBytes, uint32_t RunCount>
void gather(const Layout& layout, const Pattern pattern, const Window& window, const Patch patch,
            uint8_t* out, size_t pitch) {
  constexpr uint32_t tile_row_bytes = RunBytes * RunCount;
  const auto rows = std::span(pattern.rows).subspan(patch.y % tile_side, patch.height);
  const uint64_t last_row = std::ranges::max(rows);
  const uint64_t reach = last_row + std::ranges::max(pattern.runs) + RunBytes;
  const auto corner_of = [&](uint32_t at) {
    return patch.surface +
           layout.address(at / tile_row_bytes * tile_side, patch.y - patch.y % tile_side, patch.z);
  };

  for (uint32_t at = patch.left; at < patch.right;) {
    // Tiles lie too far apart for the processor to foresee the next ones.
    if (const uint32_t ahead = at + 4 * tile_row_bytes; ahead + tile_row_bytes <= patch.right) {
      const uint8_t* tile = window.at(corner_of(ahead), reach);
      for (size_t y = 0; y < rows.size(); y += 2) {  // neighbours mostly share a cache line
#pragma GCC unroll 4
        for (uint32_t run = 0; run < RunCount; run += 2)
          __builtin_prefetch(tile + rows[y] + pattern.runs[run]);
      }
    }
    const uint64_t corner = corner_of(at);
    uint8_t* to = out + (at - patch.left);
    if (at % tile_row_bytes == 0 && patch.right - at >= tile_row_bytes) [[likely]] {
      const uint8_t* from = window.at(corner, reach);
      for (size_t y = 0; y < rows.size(); ++y) {
        const uint8_t* row = from + rows[y];
#pragma GCC unroll 8
        for (uint32_t run = 0; run < RunCount; ++run) {
          std::memcpy(to + y * pitch + run * RunBytes, row + pattern.runs[run], RunBytes);
        }
      }
      at += tile_row_bytes;
    } else {
      // One run of a tile that an edge of the level, or of the read, cuts through.
      const uint32_t size = std::min(patch.right - at, RunBytes - at % RunBytes);
      const uint8_t* from =
          window.at(corner + pattern.runs[at / RunBytes % RunCount] + at % RunBytes, last_row + size);
      for (size_t y = 0; y < rows.size(); ++y) std::memcpy(to + y * pitch, from + rows[y], size);
      at += size;
    }
  }
}

template <uint32_t RunBytes>
constexpr std::array gathers_of{gather<RunBytes, 1>, gather<RunBytes, 2>, gather<RunBytes, 4>,
                                gather<RunBytes, 8>};

auto gather_for(const Pattern& pattern) {
  constexpr std::array gathers{gathers_of<1>, gathers_of<2>, gathers_of<4>, gathers_of<8>,
                               gathers_of<longest_run>};
  const auto log2 = [](uint32_t value) { return static_cast<size_t>(std::countr_zero(value)); };
  return gathers.at(log2(pattern.run_bytes)).at(log2(pattern.run_count));
}

class Untiled final : public ByteSource {
 public:
  Untiled(SourcePtr stored, const TextureInfo& info, std::vector<StoredLevel> levels)
      : ByteSource(info.total_bytes()),
        stored_(std::move(stored)),
        info_(info),
        element_(info.format().element_bytes),
        levels_(std::move(levels)) {
    require(levels_.size() == info.mips, "{} levels are stored, not {}", levels_.size(), info.mips);
    require(std::has_single_bit(element_), "elements of {} bytes cannot be tiled", element_);
    patterns_.reserve(levels_.size());
    for (const StoredLevel& level : levels_) patterns_.emplace_back(level.layout, element_);
  }

  void verify() const override { stored_->verify(); }
  void prepare() const override { stored_->prepare(); }
  void release() const override { stored_->release(); }

  std::string origin(uint64_t offset) const override {
    const Place place = place_of(offset);
    const StoredLevel& level = levels_[place.level];
    const uint64_t element =
        level.layout.address(level.left + place.byte / element_, level.top + place.y, place.z);
    return stored_->origin(place.surface + element + place.byte % element_);
  }

 private:
  struct Place {
    uint32_t level;
    uint64_t surface;  ///< its offset in the stored bytes
    uint32_t row_bytes;
    uint32_t rows;
    uint32_t z;
    uint32_t y;
    uint32_t byte;  ///< in the row
  };

  Place place_of(uint64_t offset) const {
    const uint64_t layer_bytes = size() / info_.layers;
    uint64_t rest = offset % layer_bytes;
    uint32_t level = 0;
    while (rest >= info_.level_bytes(level)) rest -= info_.level_bytes(level++);
    const auto row_bytes = static_cast<uint32_t>(info_.format().row_bytes(info_.level_width(level)));
    const uint32_t rows = info_.format().elements(info_.level_height(level));
    const auto row = static_cast<uint32_t>(rest / row_bytes);
    return {.level = level,
            .surface = levels_[level].offset + offset / layer_bytes * levels_[level].layer_stride,
            .row_bytes = row_bytes,
            .rows = rows,
            .z = row / rows,
            .y = row % rows,
            .byte = static_cast<uint32_t>(rest % row_bytes)};
  }

  void read_range(uint64_t offset, MutableBytes out) const override {
    Window window;
    for (size_t done = 0; done < out.size();)
      done += read_slice(place_of(offset + done), window, out.subspan(done));
  }

  /// Fills `out` from `place` to the end of its slice at most, and returns how many bytes that was.
  size_t read_slice(const Place& place, Window& window, MutableBytes out) const {
    const StoredLevel& level = levels_[place.level];
    const Pattern& pattern = patterns_[place.level];
    const auto gather_patch = gather_for(pattern);
    const uint32_t pitch = place.row_bytes;
    const uint32_t margin = level.left * element_;
    // These count bytes as if the surface's rows from its top down were `pitch` apart.
    const uint64_t begin = uint64_t{level.top + place.y} * pitch + place.byte;
    const uint64_t end = std::min(begin + out.size(), uint64_t{level.top + place.rows} * pitch);
    const auto row_of = [&](uint64_t at) { return static_cast<uint32_t>(at / pitch); };

    for (uint64_t from = begin; from < end;) {
      const uint64_t to = std::min(end, round_up(from + 1, uint64_t{tile_side} * pitch));
      fetch(window, level.layout, place.surface, row_of(from), row_of(end - 1));
      // The first and last rows may be incomplete, which makes up to three patches side by side.
      const auto [near, far] =
          std::minmax({static_cast<uint32_t>(from % pitch), static_cast<uint32_t>(to % pitch)});
      for (const auto& [left, right] : {std::pair(0U, near), std::pair(near, far), std::pair(far, pitch)}) {
        const uint32_t y = row_of(from + pitch - 1 - left);
        const uint32_t height = row_of(to + pitch - 1 - left) - y;
        if (left == right || height == 0) continue;
        gather_patch(level.layout, pattern, window,
                     {place.surface, y, place.z, height, margin + left, margin + right},
                     &out[uint64_t{y} * pitch + left - begin], pitch);
      }
      from = to;
    }
    return end - begin;
  }

  /// Makes `window` cover the band of row `y`. If that takes a read, it goes on towards row `last_y`.
  void fetch(Window& window, const Layout& layout, uint64_t surface, uint32_t y, uint32_t last_y) const {
    // The padding at the very end need not be stored.
    const auto start_of = [&](uint64_t band) {
      return std::min(surface + std::min(band * layout.band_bytes, layout.size), stored_->size());
    };
    const uint64_t band = y / layout.band_rows;
    const uint64_t begin = start_of(band);
    const uint64_t end = start_of(band + 1);
    if (window.covers(begin, end)) return;

    const std::scoped_lock lock(mutex_);
    if (!kept_.covers(begin, end)) {
      const uint64_t last =
          std::min<uint64_t>(last_y / layout.band_rows, band + fetch_limit / layout.band_bytes);
      kept_ = window = {};
      kept_ = {begin, stored_->view(begin, start_of(last + 1) - begin)};
    }
    window = kept_;
  }

  SourcePtr stored_;
  TextureInfo info_;
  uint32_t element_;
  std::vector<StoredLevel> levels_;
  std::vector<Pattern> patterns_;
  mutable std::mutex mutex_;
  mutable Window kept_;
};

}  // namespace

SourcePtr untile(SourcePtr stored, const TextureInfo& info, std::vector<StoredLevel> levels,
                 Conversion conversion) {
  // Converting last touches only the bytes that are read, but needs words that stay within an element.
  const WordSizes word = word_sizes(conversion);
  if (word.converted != word.stored || word.stored > info.format().element_bytes) {
    stored = convert(std::move(stored), std::exchange(conversion, Conversion::none));
  }
  return convert(std::make_shared<Untiled>(std::move(stored), info, std::move(levels)), conversion);
}

}  // namespace mipfs::tiling
