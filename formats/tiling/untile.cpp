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
  Pattern(const Layout& layout, uint32_t element) : tile_row_bytes(tile_side * element), run_bytes(element) {
    const auto column = [&](uint32_t bytes) { return layout.address(bytes / element, 0, 0); };
    while (run_bytes < std::min(longest_run, tile_row_bytes) && column(run_bytes) == run_bytes)
      run_bytes *= 2;
    for (uint32_t run = 0; run < run_count(); ++run) runs[run] = column(run * run_bytes);
    for (uint32_t y = 0; y < tile_side; ++y) rows[y] = layout.address(0, y, 0);
  }

  uint32_t run_count() const { return tile_row_bytes / run_bytes; }

  uint32_t tile_row_bytes;
  uint32_t run_bytes;
  std::array<uint64_t, tile_side> runs{};
  std::array<uint64_t, tile_side> rows{};
};

/// Bytes `left` to `right` of some rows of a surface, all in one row of tiles.
struct Strip {
  uint32_t y = 0;
  uint32_t z = 0;
  uint32_t height = 0;
  uint32_t left = 0;
  uint32_t right = 0;
};

/// The gather loop. It goes tile by tile, so that each stored cache line is visited once.
template <uint32_t RunBytes>
void gather(const Layout& layout, const Pattern pattern, const Window& window, uint64_t surface,
            const Strip strip, uint8_t* out) {
  const auto rows = std::span(pattern.rows).subspan(strip.y % tile_side, strip.height);
  const uint64_t last_row = std::ranges::max(rows);
  const uint64_t reach = last_row + std::ranges::max(pattern.runs) + RunBytes;
  const size_t pitch = strip.right - strip.left;
  const uint32_t run_count = pattern.run_count();

  uint32_t tile = strip.left / pattern.tile_row_bytes;
  for (uint32_t at = strip.left; at < strip.right; ++tile) {
    const uint64_t corner =
        surface + layout.address(tile * tile_side, strip.y - strip.y % tile_side, strip.z);
    const uint32_t end = std::min(strip.right, (tile + 1) * pattern.tile_row_bytes);
    if (end - at == pattern.tile_row_bytes) {
      const uint8_t* from = window.at(corner, reach);
      uint8_t* to = out + (at - strip.left);
      for (const uint64_t row : rows) {
#pragma GCC unroll 8
        for (uint32_t run = 0; run < tile_side; ++run) {
          if (run < run_count) std::memcpy(to + run * RunBytes, from + row + pattern.runs[run], RunBytes);
        }
        to += pitch;
      }
      at = end;
    }
    // A tile that an edge of the level, or of the read, cuts through.
    while (at < end) {
      const uint32_t size = std::min(end - at, RunBytes - at % RunBytes);
      const uint64_t start = corner + pattern.runs[at / RunBytes % run_count] + at % RunBytes;
      const uint8_t* from = window.at(start, last_row + size);
      for (size_t y = 0; y < rows.size(); ++y)
        std::memcpy(out + y * pitch + (at - strip.left), from + rows[y], size);
      at += size;
    }
  }
}

/// By the logarithm of the run's size.
constexpr std::array gathers{gather<1>, gather<2>, gather<4>, gather<8>, gather<longest_run>};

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
  size_t read_slice(Place place, Window& window, MutableBytes out) const {
    const StoredLevel& level = levels_[place.level];
    const Pattern& pattern = patterns_[place.level];
    const auto gather_strip = gathers.at(static_cast<size_t>(std::countr_zero(pattern.run_bytes)));
    const size_t size = std::min(out.size(), size_t{place.rows - place.y} * place.row_bytes - place.byte);
    const auto last_y =
        static_cast<uint32_t>(level.top + place.y + (place.byte + size - 1) / place.row_bytes);

    for (size_t done = 0; done < size;) {
      const uint32_t y = level.top + place.y;
      const auto width = static_cast<uint32_t>(std::min<size_t>(place.row_bytes - place.byte, size - done));
      const size_t whole_rows = width == place.row_bytes ? (size - done) / width : 1;
      const auto height = static_cast<uint32_t>(std::min<size_t>(whole_rows, tile_side - y % tile_side));
      const uint32_t left = level.left * element_ + place.byte;
      fetch(window, level.layout, place.surface, y, last_y);
      gather_strip(level.layout, pattern, window, place.surface, {y, place.z, height, left, left + width},
                   &out[done]);
      done += size_t{width} * height;
      place.y += height;
      place.byte = 0;
    }
    return size;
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

SourcePtr untile(SourcePtr stored, const TextureInfo& info, std::vector<StoredLevel> levels) {
  return std::make_shared<Untiled>(std::move(stored), info, std::move(levels));
}

}  // namespace mipfs::tiling
