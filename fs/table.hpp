#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "formats/core/byte_source.hpp"

namespace mipfs {

/// Takes the cells of one row in turn. Text is passed as it is; making it safe is the sink's job.
class CellSink {
 public:
  virtual ~CellSink() = default;
  virtual void text(std::string_view text) = 0;
  virtual void number(uint64_t number) = 0;
};

/// Rows that are worked out on demand, by any number of threads.
struct Table {
  std::string_view file_name;
  std::span<const std::string_view> columns;
  uint32_t rows;
  std::function<void(uint32_t row, CellSink& cells)> row;

  /// Lines of tab-separated text, in which no cell is quoted.
  void append_header(std::string& out) const;
  void append_line(std::string& out, uint32_t index) const;
};

/// The table as a file. This formats every row once to learn the size, but keeps only a few offsets.
SourcePtr table_file(const Table& table);

}  // namespace mipfs
