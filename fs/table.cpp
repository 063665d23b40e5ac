#include "fs/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cache/safe_text.hpp"

namespace mipfs {
namespace {

constexpr uint32_t rows_per_page = 16;

class TsvLine final : public CellSink {
 public:
  explicit TsvLine(std::string& out) : out_(out) {}

  void text(std::string_view text) override {
    append_cell(out_, text);
    out_ += '\t';
  }

  void number(uint64_t number) override {
    const fmt::format_int digits(number);
    out_.append(digits.data(), digits.size()).push_back('\t');
  }

  void end() { out_.back() = '\n'; }

 private:
  std::string& out_;
};

void append_page(std::string& out, const Table& table, size_t page) {
  if (page == 0) table.append_header(out);
  const auto first = static_cast<uint32_t>(page * rows_per_page);
  for (uint32_t row = first; row < std::min(table.rows, first + rows_per_page); ++row)
    table.append_line(out, row);
}

class TableFile final : public ByteSource {
 public:
  TableFile(Table table, std::vector<uint64_t> page_starts, uint64_t size)
      : ByteSource(size), table_(std::move(table)), page_starts_(std::move(page_starts)) {}

  std::string origin(uint64_t /*offset*/) const override { return "the index"; }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    auto page =
        static_cast<size_t>(std::ranges::upper_bound(page_starts_, offset) - page_starts_.begin() - 1);
    const size_t skipped = offset - page_starts_[page];
    std::string text;
    text.reserve(skipped + out.size() + 8192);
    while (text.size() < skipped + out.size()) append_page(text, table_, page++);
    std::memcpy(out.data(), text.data() + skipped, out.size());
  }

  Table table_;
  std::vector<uint64_t> page_starts_;
};

}  // namespace

void Table::append_header(std::string& out) const {
  TsvLine line(out);
  for (const std::string_view column : columns) line.text(column);
  line.end();
}

void Table::append_line(std::string& out, uint32_t index) const {
  TsvLine line(out);
  row(index, line);
  line.end();
}

SourcePtr table_file(const Table& table) {
  std::vector<uint64_t> page_starts(std::max(1U, ceil_div(table.rows, rows_per_page)));
  uint64_t size = 0;
  std::string text;
  for (size_t page = 0; page < page_starts.size(); ++page) {
    page_starts[page] = size;
    text.clear();
    append_page(text, table, page);
    size += text.size();
  }
  return std::make_shared<TableFile>(table, std::move(page_starts), size);
}

}  // namespace mipfs
