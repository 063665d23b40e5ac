// The grammar of the command line.
#include <CLI/CLI.hpp>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/process.hpp"
#include "cli/terminal.hpp"
#include "fs/fuse/session.hpp"

namespace mipfs {
namespace {

constexpr const char* options_help = R"(Options for -o, separated by commas:
  cache_size=SIZE   Memory for decoded entries (256M for a mount, else 16M)
  threads=N         Threads for scanning and for reading (default: by the cores)
  index_dir=DIR     Where the index is saved (default ~/.cache/mipfs)
  dx10              The DX10 header on every DDS file
  tiers=best        Only the highest quality tier of each Forza texture
  flip              PNG, EXR and thumbnails upside down
  no_checksums      Accept archives whose checksums a mod tool left wrong
A mount also takes FUSE's own, such as allow_other.

)";

constexpr const char* general_help =
    R"(SOURCE is a game folder, any folder of archives or textures, one such file, or
a name that 'mipfs games' prints. The mount shows each texture under dds/,
mips/, png/, exr/ and thumbs/, and lists them all in catalog.tsv.

Examples:
  mipfs ~/Games/ForzaHorizon6 ~/textures
  gimp ~/textures/png/media/Livery/Decals/decal042.png
  grep BC6H ~/textures/catalog.tsv | grep -i sky
  mipfs unmount ~/textures

Exit codes: 0 success, 1 failure, 2 a mistake on the command line,
3 some textures could not be read or written.

For more, see 'mipfs COMMAND --help' and 'man mipfs'.)";

/// Leads with the form that most people want, and leaves out CLI11's "TEXT REQUIRED".
class HelpFormatter final : public CLI::Formatter {
 public:
  HelpFormatter() { column_width(25); }

  std::string make_usage(const CLI::App* app, std::string name) const override {
    if (app->get_parent() != nullptr) return "\n" + Formatter::make_usage(app, name);
    return "\nUsage: mipfs SOURCE MOUNTPOINT [-f] [-o OPTIONS]\n       mipfs COMMAND ...\n";
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_positional() || option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

class Grammar {
 public:
  Grammar() {
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.set_help_flag("-h,--help", "Print this help");
    app_.set_version_flag("-V,--version", "mipfs " + std::string(version()), "Print the version");
    app_.require_subcommand(1);

    CLI::App& mount = with_source("mount", "Mount a source, and return once it answers", run_mount,
                                  "mipfs mount ~/Games/ForzaHorizon6 ~/textures -o tiers=best");
    mount.add_option("MOUNTPOINT", arguments_.target, "An empty folder, made if it is missing")->required();
    mount.add_flag("-f,--foreground", arguments_.foreground, "Stay in the foreground until unmounted");

    CLI::App& unmount =
        command("unmount", "Unmount, also after a crash", run_unmount, "mipfs unmount ~/textures");
    unmount.add_option("MOUNTPOINT", arguments_.target, "Where mipfs is mounted")->required();
    unmount.add_flag("-z,--lazy", arguments_.lazy, "Detach now even if files are open");

    CLI::App& list = with_source("list", "Print the catalog, without mounting", run_list,
                                 "mipfs list ~/Games/ForzaHorizon6 '*sky*' --json");
    add_glob(list);
    list.add_flag("--json", arguments_.json, "Print JSON");

    with_source("info", "Print all that is known of one texture", run_info,
                "mipfs info ~/Games/ForzaHorizon6 dds/media/Livery/Decals/decal042.dds")
        .add_option("PATH", arguments_.target, "A path that 'mipfs list' prints, or a name")
        ->required();

    CLI::App& extract =
        with_source("extract", "Write the mount's files to a folder, without FUSE", run_extract,
                    "mipfs extract ~/Games/ForzaHorizon6 out media/Livery --view png");
    extract.add_option("OUT", arguments_.target, "Where to write: files go to OUT/dds/ or OUT/VIEW/")
        ->required();
    add_glob(extract);
    extract.add_option("--view", arguments_.view, "dds (default), mips, png, exr or thumbs")
        ->type_name("VIEW");
    extract.add_flag("--overwrite", arguments_.overwrite, "Replace files that exist and differ");

    with_source("check", "Read every byte, and sum up for a bug report", run_check,
                "mipfs check ~/Games/ForzaHorizon6 > report.txt")
        .add_flag("--json", arguments_.json, "Print JSON");

    command("games", "List the supported games in your Steam libraries", run_games, "mipfs games");
    app_.footer(std::string(options_help) + general_help);
  }

  ExitCode dispatch(std::vector<std::string> words) {
    if (words.empty() || (words.size() == 1 && !names_a_command(words.front()))) {
      throw UsageError("give a SOURCE and a MOUNTPOINT, or a command; see 'mipfs --help'");
    }
    if (!names_a_command(words.front())) words.insert(words.begin(), "mount");
    const std::string help =
        "'mipfs " + (commands_.contains(words.front()) ? words.front() + " " : "") + "--help'";
    std::ranges::reverse(words);  // CLI11 takes them from the back
    try {
      app_.parse(words);
    } catch (const CLI::Success& answer) {
      std::ostringstream text;
      app_.exit(answer, text);
      print(text.str());
      return ExitCode::success;
    } catch (const CLI::ParseError& error) {
      throw UsageError(std::string(error.what()) + "; see " + help);
    }
    return commands_.at(app_.get_subcommands().front()->get_name())(arguments_);
  }

 private:
  using Command = ExitCode (*)(const Arguments&);

  CLI::App& command(const std::string& name, const std::string& summary, Command run,
                    const std::string& example) {
    commands_[name] = run;
    return *app_.add_subcommand(name, summary)->group("Commands")->footer("Example:\n  " + example);
  }

  CLI::App& with_source(const std::string& name, const std::string& summary, Command run,
                        const std::string& example) {
    CLI::App& added = command(name, summary, run, example);
    added.add_option("SOURCE", arguments_.source, "A game folder, an archive or a name from 'mipfs games'")
        ->required();
    added.add_option("-o,--options", arguments_.options, "See below")
        ->type_name("OPTIONS")
        ->allow_extra_args(false);
    return *added.footer(options_help + added.get_footer());
  }

  void add_glob(CLI::App& to) {
    to.add_option("GLOB", arguments_.pattern, "Only a path, folder or name, such as '*sky*'");
  }

  bool names_a_command(const std::string& word) const {
    return commands_.contains(word) || word == "-h" || word == "--help" || word == "-V" ||
           word == "--version";
  }

  CLI::App app_{"Mount a game install and read its textures as ordinary files.", "mipfs"};
  Arguments arguments_;
  std::map<std::string, Command> commands_;
};

ExitCode run(std::vector<std::string> words) {
  try {
    return Grammar().dispatch(std::move(words));
  } catch (const UsageError& error) {
    complain(error.what());
    return ExitCode::usage;
  } catch (const OptionError& error) {
    complain(error.what());
    return ExitCode::usage;
  } catch (const std::system_error& error) {
    // Where SIGPIPE is ignored, a reader that has seen enough arrives here.
    if (error.code() != std::errc::broken_pipe) complain(error.what());
  } catch (const std::bad_alloc&) {
    complain("there is not enough memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return ExitCode::failure;
}

}  // namespace
}  // namespace mipfs

int main(int argc, char** argv) {
  mipfs::prepare_process();
  return static_cast<int>(mipfs::run({argv + std::min(argc, 1), argv + argc}));
}
