#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/core/error.hpp"
#include "formats/core/storage.hpp"
#include "formats/findings.hpp"

namespace mipfs {

/// The scan of one file. Its findings are saved and reused until the file or a companion changes, so
/// they may depend on nothing else, and must not hold a `FileId`.
class Scan {
 public:
  virtual ~Scan() = default;

  /// The source's absolute folder, and the file's path below it.
  virtual std::string_view root() const = 0;
  virtual std::string_view path() const = 0;

  virtual const ByteSource& file() const = 0;
  virtual FileId file_id() const = 0;
  virtual Storage& storage() = 0;

  /// A file in the same folder, by its name in any letter case, or null.
  virtual SourcePtr companion(std::string_view name) = 0;

  /// For the thread that called `Family::scan`.
  virtual Findings& findings() = 0;

  /// Calls `work` on stretches of 0..count, perhaps on several threads at once, and waits for all.
  /// Findings keep the order of their stretches. An exception from `work` is thrown from here.
  using Work = std::function<void(size_t begin, size_t end, Findings& findings)>;
  virtual void in_parallel(size_t count, const Work& work) = 0;
};

/// What the scan of one file left for `Family::link`.
struct LinkedFile {
  FileId id = 0;
  std::string_view path;
  std::vector<Bytes> facts;  ///< in the order given
  Findings* findings = nullptr;
};

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  bool left_alone = false;  ///< neither scanned nor entered
};

/// A group of games that share their file formats. Families hold no state.
class Family {
 public:
  /// How much of a file `claims` sees.
  static constexpr size_t head_size = 64;

  virtual ~Family() = default;

  /// Marks what should be left alone among the entries of one folder, judging by names only.
  virtual void prune(std::span<FolderEntry> /*entries*/) const {}

  /// Whether to scan this file. Magic numbers decide. A name counts only where the format has none, or
  /// so that a ruined archive gets a problem row.
  virtual bool claims(std::string_view path, Bytes head) const = 0;

  /// A `FormatError` becomes a problem row for the whole file, beside what was found before it.
  virtual void scan(Scan& scan) const = 0;

  /// For textures that span files. Runs whenever any file changed, on all the family's files that gave
  /// facts, in the order of their paths. These findings are never reused, so locators may hold `FileId`s.
  virtual void link(std::span<const LinkedFile> /*files*/, Storage& /*storage*/) const {}

  /// The files that a locator from `link` draws on. The newest of them dates the texture.
  virtual std::vector<FileId> linked_files(Bytes /*locator*/) const { return {}; }

  /// The pixels in DDS order. It runs on every first read of a file, header reads included, so it
  /// should do no I/O. A locator comes from the saved index: trust it no more than an archive.
  virtual SourcePtr open(const TextureInfo& info, Bytes locator, FileId file, Storage& storage) const = 0;
};

/// Every family, in the order in which they are offered a file.
std::span<const Family* const> families();

/// The first family that claims these bytes whatever the file's name, or null.
const Family* family_by_magic(Bytes head);

/// The family that knows the file's magic, or else the first that claims its name, or null. For a `.zip`,
/// only the name counts.
const Family* family_for(std::string_view path, const ByteSource& file);

/// Runs `read`. If the entry turns out to be damaged, that costs one problem row and nothing else.
template <typename Read>
void report_damage(Findings& findings, std::string_view entry, const Read& read) {
  try {
    read();
  } catch (const FormatError& error) {
    findings.problem(entry, error.what());
  }
}

}  // namespace mipfs
