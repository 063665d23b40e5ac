#include "cache/safe_text.hpp"

#include <gtest/gtest.h>

#include "tests/fixtures/made_texture.hpp"

namespace mipfs::testing {
namespace {

TEST(SafeText, OrdinaryNamesStayAsTheyAre) {
  for (const char* name : {"a b.c#1", "café", "東京", "-x", ".hidden", "100%"})
    EXPECT_EQ(safe_name(name), name);
}

TEST(SafeText, NamesLoseSeparatorsControlsAndBrokenBytes) {
  EXPECT_EQ(safe_name("a/b\\c\td\n\x1b[2J\x7f"), "a_b_c_d__[2J_");
  EXPECT_EQ(safe_name(std::string("a\0b", 3)), "a_b");
  EXPECT_EQ(safe_name("caf\xE9 \xC2\x9B \xE2\x80\xA8 \xED\xA0\x80"), "caf_ _ _ ___");
  EXPECT_EQ(safe_name(""), "_");
  EXPECT_EQ(safe_name(".."), ".._");
}

TEST(SafeText, LongNamesAreCutBetweenCharactersAndStayDistinct) {
  std::string name;
  while (name.size() < 300) name += "東";
  EXPECT_LE(safe_name(name).size(), max_name_bytes);
  EXPECT_EQ(printable(safe_name(name)), safe_name(name));
  EXPECT_NE(safe_name(name + "a"), safe_name(name + "b"));
}

TEST(SafeText, AFolderCannotLeaveItsPlace) {
  EXPECT_EQ(safe_folder(R"(zip/../../C:\Users\./a//b/)"), "zip/Users/a/b");
  EXPECT_EQ(safe_folder("/"), "");
}

TEST(SafeText, AnyBytesGiveABoundedFolderThatIsAlreadySafe) {
  Random random(1);
  const std::array<std::string, 9> pieces{
      "/", "\\", "..", "a", "\xFF", "é", "\n", "c:", std::string(150, 'x')};
  for (int round = 0; round < 300; ++round) {
    std::string path;
    for (uint32_t count = between(random, 0, 900); count > 0; --count)
      path += pieces[random() % (round % 2 ? 9 : 8)];
    const std::string safe = safe_folder(path);
    ASSERT_LE(safe.size(), max_folder_bytes);
    ASSERT_LT(static_cast<size_t>(std::ranges::count(safe, '/')), max_folder_depth);
    ASSERT_EQ(printable(safe), safe);
    for (const char* bad : {"/../", "/./", "\\"})
      ASSERT_EQ(("/" + safe + "/").find(bad), std::string::npos) << safe;
  }
}

TEST(SafeText, FoldsCaseBeyondAscii) {
  std::string folded;
  append_folded(folded, "Текстуры-É");
  append_folded(folded, "-AB");
  EXPECT_EQ(folded, "текстуры-é-ab");
}

TEST(SafeText, ACellAddsNoColumnRowFormulaOrQuotation) {
  const auto cell = [](std::string_view text) {
    std::string row;
    append_cell(row, text);
    return row;
  };
  EXPECT_EQ(cell("a\tb\r\n\x1b\xFF"), R"(a\x09b\x0D\x0A\x1B\xFF)");
  for (const std::string start : {"=", "+", "-", "@", "\"", " ", "\t"})
    EXPECT_EQ(cell(start + "SUM(1)")[0], '\\');
  EXPECT_EQ(cell("a=b"), "a=b");
}

}  // namespace
}  // namespace mipfs::testing
