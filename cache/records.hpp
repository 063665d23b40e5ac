#pragma once

#include <string>
#include <unordered_map>

#include "formats/core/cursor.hpp"
#include "formats/findings.hpp"

// Findings as bytes, which is how they are held in memory and in the index alike.
// Records refer to one another only by distance, so runs of them can be copied and joined as they are.
namespace mipfs {

enum class RecordKind : uint8_t { text, texture, problem, fact, companion };

class RecordWriter final : public Findings {
 public:
  /// Makes the folder and the name safe.
  void texture(const FoundTexture& texture) override;
  void problem(std::string_view entry, std::string_view reason) override;
  void fact(Bytes bytes) override;
  /// Notes that the findings depend on a neighbouring file. `stamp` is 0 if there was none.
  void companion(std::string_view name, uint64_t stamp);

  size_t texture_count() const { return texture_count_; }

  /// Leaves the writer empty.
  ByteVector take();

 private:
  struct HashText {
    using is_transparent = void;
    size_t operator()(std::string_view text) const;
  };
  using Texts = std::unordered_map<std::string, size_t, HashText, std::equal_to<>>;

  ByteWriter& begin(RecordKind kind, size_t size);
  size_t shared_text(Texts& written, std::string_view text, std::string (*clean)(std::string_view));

  ByteWriter out_;
  Texts folders_;
  Texts labels_;
  size_t texture_count_ = 0;
};

/// A view of one record. Its bytes may come from a file, so every access is checked.
class Record {
 public:
  /// The record at `offset` in `records`.
  Record(Bytes records, size_t offset);

  RecordKind kind() const { return kind_; }
  size_t offset() const { return offset_; }
  /// The offset of the next record.
  size_t end() const;

  /// Its views point into the records.
  FoundTexture texture() const;
  /// The same as `texture().info`, for less work.
  TextureInfo texture_info() const;

  struct Problem {
    std::string_view entry;
    std::string_view reason;
  };
  Problem problem() const;

  struct Companion {
    uint64_t stamp;
    std::string_view name;
  };
  Companion companion() const;

  Bytes fact() const { return body_; }

 private:
  std::string_view text_before(uint32_t distance) const;

  Bytes records_;
  size_t offset_;
  RecordKind kind_;
  Bytes body_;
};

template <typename Visit>
void for_each_record(Bytes records, const Visit& visit) {
  for (size_t offset = 0; offset < records.size();) {
    const Record record(records, offset);
    visit(record);
    offset = record.end();
  }
}

/// A family's position in `families()`, by which records and the index name it.
uint8_t number_of(const Family* family);

}  // namespace mipfs
