#pragma once

#include <filesystem>
#include <optional>

#include "cache/posix.hpp"

namespace mipfs {

/// A failure to write, as opposed to a failure to read a texture.
class OutputError : public std::system_error {
 public:
  /// From `errno`.
  explicit OutputError(const std::string& path);
};

/// A folder below the one that is extracted to. No link is followed to get there, so nothing that is
/// written through it can land outside.
class OutputFolder {
 public:
  /// Makes the folders of `path`, which has `/` between its names, below the open folder `root`.
  OutputFolder(const Descriptor& root, std::string path);

  const std::string& path() const { return path_; }

  /// Nothing if the name is free. The descriptor is empty if what has the name is no file of this size.
  std::optional<Descriptor> existing(const std::string& name, uint64_t size) const;

 private:
  friend class NewFile;
  std::string path_;
  Descriptor fd_;
};

/// A file that gets its name only when it is whole, and otherwise leaves nothing behind.
class NewFile {
 public:
  NewFile(const OutputFolder& folder, std::string name);
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  void append(Bytes bytes);
  /// Replaces whatever has the name.
  void finish(timespec modified);

 private:
  std::string path() const { return folder_.path_ + "/" + name_; }

  const OutputFolder& folder_;
  std::string name_;
  std::string unfinished_name_;
  Descriptor fd_;
};

}  // namespace mipfs
