#pragma once

#include <array>
#include <cstdint>

#include "formats/core/bytes.hpp"

// The index file, which is used where it is mapped:
//
//   IndexHeader, the source's path, FileRow[], FolderRow[], TextureRow[], ProblemRow[], the heap, a checksum
//
// The heap holds the scan's records (see records.hpp), then the text that rows refer to.
namespace mipfs {

inline constexpr std::array<char, 8> index_magic{'m', 'i', 'p', 'f', 's', 'i', 'd', 'x'};

/// A stretch of the heap.
struct HeapRange {
  uint32_t offset;
  uint32_t size;
};

struct IndexKeys {
  /// Of the version, the source's path and the options that a scan depends on. If it differs, nothing is
  /// reused.
  uint64_t scan;
  /// Of the listing and the options that the tree depends on. 0 if some file is to be tried again.
  uint64_t tree;
};

/// It keeps this size and these first two fields in every version, so that any can tell whose an index is.
struct IndexHeader {
  std::array<char, 8> magic;
  uint32_t source_size;
  uint32_t files;
  uint32_t folders;
  uint32_t textures;
  uint32_t problems;
  uint32_t heap_size;
  IndexKeys keys;
};

/// By path.
struct FileRow {
  uint64_t stamp;  ///< 0 if its records must not be reused
  HeapRange path;
  HeapRange records;
  uint64_t family;
};

/// Row 0 is the root. A folder's subfolders lie side by side after it, by name, as do its textures.
struct FolderRow {
  HeapRange name;
  uint32_t parent;
  uint32_t first_folder;
  uint32_t folders;
  uint32_t first_texture;
  uint32_t textures;
  uint32_t float_textures;  ///< at any depth
  uint32_t newest_file;     ///< likewise
};

/// In the order of a walk that takes a folder's textures before its subfolders.
struct TextureRow {
  HeapRange name;
  uint32_t record;  ///< its offset in the heap
  uint32_t file;
  uint32_t newest_file;  ///< of those that hold a part of it
  uint32_t folder;
};

struct ProblemRow {
  HeapRange source;
  HeapRange entry;
  HeapRange reason;
};

/// The checksum is XXH3 over blocks of this size, each seeded with the hash of the one before.
inline constexpr size_t index_block_size = 256 << 10;

}  // namespace mipfs
