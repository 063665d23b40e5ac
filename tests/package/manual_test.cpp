// The man page and the completions must say what `--help` says.
#include <gmock/gmock.h>

#include <set>

#include "tests/package/project.hpp"

namespace mipfs::testing {
namespace {

using Names = std::set<std::string>;

/// What `grep -oP` finds.
Names matches(const std::string& text, const std::string& pattern) {
  const Words found =
      split(run({"sh", "-c", R"(printf '%s\n' "$0" | grep -oP -- "$1")", text, pattern}).out, '\n');
  return {found.begin(), found.end()};
}

/// From the first `from` up to the next `to`.
std::string part(const std::string& text, const std::string& from, const std::string& to) {
  const size_t start = text.find(from);
  if (start == std::string::npos) throw std::runtime_error("'" + from + "' is missing");
  return text.substr(start, text.find(to, start + from.size()) - start);
}

Names flags_in(const std::string& text) { return matches(text, R"((?<![\w-])(--[a-z][a-z-]+|-[a-zA-Z])\b)"); }

std::string help(const std::string& command = "") {
  return run(command.empty() ? Words{mipfs_program(), "--help"} : Words{mipfs_program(), command, "--help"})
      .out;
}

class Manual : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_THAT(commands, ::testing::IsSupersetOf({"mount", "games"}));
    ASSERT_THAT(settings, ::testing::IsSupersetOf({"cache_size", "no_checksums"}));
    std::erase(man, '\\');
  }

  static Names flags_of(const std::string& command) {
    return flags_in(part(help(command), "\nOptions:", "\n\n"));
  }

  /// Without those that the man page and the zsh script describe once for all commands.
  static Names own_flags_of(const std::string& command) {
    Names flags = flags_of(command);
    for (const char* common : {"-h", "--help", "-o", "--options"}) flags.erase(common);
    return flags;
  }

  /// What bash offers for the last word. It runs in an empty folder, so no file is among them.
  static std::string bash_offers(const Words& line) {
    Words words{"bash", "-c",
                R"(. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                   _mipfs "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}")",
                project_root() / "cli/completions/mipfs.bash", mipfs_program()};
    words.insert(words.end(), line.begin(), line.end());
    const Sandbox box;
    ProcessOptions options = box.process_options();
    options.folder = box.source();
    return run(words, options).out;
  }

  Names commands = matches(part(help(), "Commands:", "\n\n"), R"(^  \K\w+)");
  Names settings = matches(part(help(), "Options for -o", "\n\n"), R"(^  \K\w+)");
  std::string man = project_text("cli/mipfs.1");
};

TEST_F(Manual, TheManPageHasEachCommandWithItsArgumentsAndFlags) {
  EXPECT_EQ(matches(man, R"(^\.SS mipfs \K\w+)"), commands);
  for (const std::string& command : commands) {
    std::string usage = part(help(command), "mipfs " + command + " [OPTIONS]", "\n");
    usage.erase(usage.find(" [OPTIONS]"), 10);
    EXPECT_EQ(flags_in(part(man, ".SS " + usage + "\n", "\n.S")), own_flags_of(command)) << command;
  }
  Names common = flags_of("");
  common.merge(flags_of("info"));
  EXPECT_EQ(flags_in(part(man, ".SH OPTIONS", "\n.S")), common);
}

TEST_F(Manual, TheManPageHasEachSettingAndExitCode) {
  EXPECT_EQ(matches(part(man, ".SH SETTINGS", "\n.PP"), R"(^\.BI? \K\w+)"), settings);
  EXPECT_EQ(matches(part(man, ".SH EXIT STATUS", "\n.S"), R"(\d+)"),
            matches(part(help(), "Exit codes", "\n\n"), R"(\d+)"));
}

TEST_F(Manual, TheManPageIsWellFormed) {
  SKIP_WITHOUT_PROGRAM("mandoc");
  const Outcome linted = run({"mandoc", "-Tlint", "-Wwarning", project_root() / "cli/mipfs.1"});
  EXPECT_EQ(linted.exit_code, 0) << linted.out;
}

TEST_F(Manual, BashOffersEachCommandFlagAndSetting) {
  EXPECT_EQ(matches(bash_offers({""}), ".+"), commands);
  EXPECT_EQ(matches(bash_offers({"list", "-o", ""}), R"(^\w+)"), settings);
  EXPECT_EQ(bash_offers({"list", "-o", "dx10,f"}), "dx10,flip\n");
  EXPECT_EQ(bash_offers({"list", "-o", "tiers", "=", "b"}), "best\n");
  EXPECT_EQ(bash_offers({"list", "-o", "cache_size", "=", "1G,f"}), "1G,flip\n");
  EXPECT_EQ(bash_offers({"extract", "--view", "=", "p"}), "png\n");
  EXPECT_EQ(matches(bash_offers({"extract", "--view", ""}), ".+"),
            matches(part(Sandbox().mipfs({"extract", "a", "b", "--view", "?"}).err, "one of", "\n"),
                    R"(\w+(?=,|$))"));
  for (const std::string& command : commands) {
    Names long_flags = flags_of(command);
    std::erase_if(long_flags, [](const std::string& flag) { return flag.size() == 2; });
    EXPECT_EQ(matches(bash_offers({command, "-"}), ".+"), long_flags) << command;
  }
}

TEST_F(Manual, ZshKnowsEachCommandFlagAndSetting) {
  const std::string script = project_text("cli/completions/mipfs.zsh");
  EXPECT_EQ(matches(part(script, "commands=(", ")\n"), R"('\K\w+(?=:))"), commands);
  EXPECT_EQ(matches(part(script, "_values", "}"), R"('\K\w+(?=\[))"), settings);
  for (const std::string& command : commands) {
    EXPECT_EQ(flags_in(part(script, "(" + command + ")", ";;")), own_flags_of(command)) << command;
  }
  SKIP_WITHOUT_PROGRAM("zsh");
  EXPECT_EQ(run({"zsh", "-n", project_root() / "cli/completions/mipfs.zsh"}).exit_code, 0);
}

TEST_F(Manual, HelpHasExamplesAndFitsATerminal) {
  commands.insert("");
  for (const std::string& command : commands) {
    EXPECT_THAT(help(command), ::testing::HasSubstr("\nExample"));
    EXPECT_EQ(matches(help(command), ".{81,}"), Names());
  }
}

}  // namespace
}  // namespace mipfs::testing
