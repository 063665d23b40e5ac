#include "cli/steam.hpp"
#include "tests/fuzz/target.hpp"

namespace mipfs::fuzz {
namespace {

bool parse(Bytes input) {
  size_t text_size = 0;
  for (const VdfValue& entry : parse_vdf(as_text(input))) {
    insist(entry.depth < input.size(), "each level takes a brace");
    text_size += entry.key.size() + entry.value.size();
  }
  insist(text_size <= input.size(), "no text is given twice");
  return text_size > 0;
}

Inputs seeds() {
  const auto input = [](std::string_view text) { return ByteWriter().text(text).take(); };
  return {input(R"("libraryfolders" { "0" { "path" "D:\\Steam \"2\"" "apps" { "1551360" "9" } } })"),
          input("// a comment\n\"AppState\"\n{\n\t\"installdir\"\t\t\"ForzaHorizon5\"\n}\n")};
}

}  // namespace

Target vdf_target() { return {"vdf", parse, seeds}; }

}  // namespace mipfs::fuzz
