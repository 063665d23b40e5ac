#include <nlohmann/json.hpp>

#include "cache/safe_text.hpp"
#include "cli/commands.hpp"
#include "cli/selection.hpp"
#include "cli/source.hpp"
#include "cli/terminal.hpp"
#include "fs/catalog.hpp"

namespace mipfs {
namespace {

/// One row as a JSON object, in which an empty cell is null. The object is reused from row to row.
class JsonRow final : public CellSink {
 public:
  explicit JsonRow(const Table& table) : table_(table) {
    for (const std::string_view column : table.columns) object_[std::string(column)] = nullptr;
  }

  std::string format(uint32_t row) {
    cell_ = object_.begin();
    table_.row(row, *this);
    return object_.dump();
  }

  void text(std::string_view text) override {
    *cell_++ = text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(printable(text));
  }
  void number(uint64_t number) override { *cell_++ = number; }

 private:
  const Table& table_;
  nlohmann::ordered_json object_;
  nlohmann::ordered_json::iterator cell_;
};

}  // namespace

ExitCode run_list(const Arguments& arguments) {
  const Options options = parse_command_options(arguments.options);
  const auto install = open_source(find_source(arguments.source), options.install);
  const Table catalog = catalog_table(*install, options.view.dds_style);
  const std::vector<uint32_t> rows = select_textures(install->index(), arguments.pattern);
  if (rows.empty()) complain(no_match(install->index(), arguments.pattern));

  std::string text = arguments.json ? "[" : "";
  if (!arguments.json) catalog.append_header(text);
  JsonRow json(catalog);
  const char* separator = "\n";
  for (const uint32_t row : rows) {
    if (arguments.json) {
      text.append(std::exchange(separator, ",\n")).append(json.format(row));
    } else {
      catalog.append_line(text, row);
    }
    if (text.size() >= 60'000) {
      print(text);
      text.clear();
    }
  }
  print(arguments.json ? text + "\n]\n" : text);
  return ExitCode::success;
}

}  // namespace mipfs
