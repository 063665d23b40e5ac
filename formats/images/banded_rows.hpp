#pragma once

#include <mutex>
#include <vector>

#include "formats/images/picture.hpp"

namespace mipfs {

/// The body of an image file: a record of one fixed size for each row, made a band of rows at a time.
///
/// A band that a read covers wholly is made in the reader's own buffer. One that it covers in part is kept
/// until the rest has been read too, so reading a file through makes each band once.
class BandedRows : public ByteSource {
 public:
  void verify() const override { picture_.stored->verify(); }
  std::string origin(uint64_t offset) const override;

 protected:
  BandedRows(Picture picture, size_t record_bytes, bool flip);

  const Picture& picture() const { return picture_; }
  /// Turns a row of the picture into a row of the file, and back.
  uint32_t flipped(uint32_t row) const { return flip_ ? picture_.layout.height - 1 - row : row; }

  /// Makes the band that holds this row of the picture, and keeps it for a reader who may be on the way.
  void prepare_row(uint32_t row) const;

  /// Fills the records of the rows that `Picture::decode` gives for the same arguments.
  virtual void encode(uint32_t first, uint32_t count, PixelRows records) const = 0;

 private:
  struct Band {
    uint32_t first_row;  ///< of the picture
    uint32_t rows;
    uint64_t offset;
    size_t size;
  };

  struct Kept {
    uint32_t first_row = 0;
    size_t unread = 0;  ///< guarded by `mutex_`
    std::mutex making;
    SharedBytes bytes;  ///< guarded by `making`
  };

  void read_range(uint64_t offset, MutableBytes out) const override;

  Band band_with(uint32_t row) const;
  uint32_t row_stored_at(uint64_t offset) const {
    return flipped(static_cast<uint32_t>(offset / record_bytes_));
  }
  void make(const Band& band, uint8_t* out) const;
  /// Notes that `size` more of its bytes are being read. Null if that is all, and it is not kept.
  std::shared_ptr<Kept> claim(const Band& band, size_t size) const;
  SharedBytes contents(const Band& band, Kept& kept) const;

  Picture picture_;
  size_t record_bytes_;
  uint32_t band_rows_;
  bool flip_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<Kept>> kept_;  ///< least recently used first
};

}  // namespace mipfs
