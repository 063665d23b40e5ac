#include "formats/images/banded_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace mipfs {
namespace {

/// Small enough to stay in the processor's cache from decoding to checksum, and to waste little on a
/// short read. Wide pictures have larger bands, since a row of blocks is the least that can be decoded.
constexpr size_t band_bytes = 32 << 10;
/// Each request in flight leaves about one band half read.
constexpr size_t most_kept = 8;

}  // namespace

BandedRows::BandedRows(Picture picture, size_t record_bytes, bool flip)
    : ByteSource(uint64_t{record_bytes} * picture.layout.height),
      picture_(std::move(picture)),
      record_bytes_(record_bytes),
      band_rows_(picture_.rows_in(band_bytes, record_bytes)),
      flip_(flip) {}

std::string BandedRows::origin(uint64_t offset) const {
  return fmt::format("row {} of the picture at {}", row_stored_at(offset), picture_.stored->origin(0));
}

void BandedRows::prepare_row(uint32_t row) const {
  const Band band = band_with(row);
  contents(band, *claim(band, 0));
}

void BandedRows::read_range(uint64_t offset, MutableBytes out) const {
  while (!out.empty()) {
    const Band band = band_with(row_stored_at(offset));
    const size_t skipped = offset - band.offset;
    const size_t size = std::min(out.size(), band.size - skipped);
    if (const auto kept = claim(band, size)) {
      std::memcpy(out.data(), contents(band, *kept).data() + skipped, size);
    } else {
      make(band, out.data());
    }
    offset += size;
    out = out.subspan(size);
  }
}

BandedRows::Band BandedRows::band_with(uint32_t row) const {
  const uint32_t first = row - row % band_rows_;
  const uint32_t rows = std::min(band_rows_, picture_.layout.height - first);
  const uint64_t first_record = std::min(flipped(first), flipped(first + rows - 1));
  return {first, rows, first_record * record_bytes_, rows * record_bytes_};
}

void BandedRows::make(const Band& band, uint8_t* out) const {
  const auto pitch = static_cast<ptrdiff_t>(record_bytes_);
  encode(band.first_row, band.rows,
         flip_ ? PixelRows{out + band.size - record_bytes_, -pitch} : PixelRows{out, pitch});
}

std::shared_ptr<BandedRows::Kept> BandedRows::claim(const Band& band, size_t size) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Kept> kept;
  if (const auto found = std::ranges::find(kept_, band.first_row, &Kept::first_row); found != kept_.end()) {
    kept = std::move(*found);
    kept_.erase(found);
  } else if (size == band.size) {
    return nullptr;
  } else {
    kept = std::make_shared<Kept>();
    kept->first_row = band.first_row;
    kept->unread = band.size;
  }
  if (size < kept->unread) {
    kept->unread -= size;
    if (kept_.size() == most_kept) kept_.erase(kept_.begin());
    kept_.push_back(kept);
  }
  return kept;
}

SharedBytes BandedRows::contents(const Band& band, Kept& kept) const {
  // Only a reader of this very band waits here.
  const std::scoped_lock lock(kept.making);
  if (kept.bytes.size() == 0) {
    Buffer buffer(band.size);
    make(band, buffer.data());
    kept.bytes = SharedBytes(std::move(buffer));
  }
  return kept.bytes;
}

}  // namespace mipfs
