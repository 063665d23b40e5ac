#include <fcntl.h>

#include <csignal>

#include "cache/safe_text.hpp"
#include "cli/bulk_read.hpp"
#include "cli/commands.hpp"
#include "cli/output_folder.hpp"
#include "cli/selection.hpp"
#include "cli/source.hpp"
#include "cli/terminal.hpp"
#include "fs/tree.hpp"

namespace mipfs {
namespace {

std::atomic<int> caught_signal = 0;

/// Unwinds the writers, which removes their unfinished files.
class Interrupted : public std::exception {};

void defer_signals() {
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
    const auto previous = std::signal(signal, [](int number) { caught_signal = number; });
    if (signal == SIGHUP && previous == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
  }
}

uint8_t find_view(const std::string& name) {
  const auto found = std::ranges::find(views(), name, &View::name);
  if (found != views().end()) return static_cast<uint8_t>(found - views().begin());
  std::string names;
  for (const View& view : views()) names.append(names.empty() ? "" : ", ").append(view.name);
  throw UsageError(fmt::format("unknown view '{}': give one of {}", name, names));
}

/// The real path of OUT. Making `source/new/../../out` as it is spelled would leave a folder in the source.
std::filesystem::path find_out(const std::string& argument) {
  if (argument.empty()) throw UsageError("the folder to extract to is an empty string");
  std::error_code error;
  std::filesystem::path out = std::filesystem::weakly_canonical(std::filesystem::absolute(argument), error);
  // What follows a missing folder is only tidied, and may then turn out to pass through a link.
  if (!error) out = std::filesystem::weakly_canonical(out, error);
  if (error) throw std::system_error(error, "cannot write to " + argument);
  return out;
}

void require_apart(const std::string& written, const std::string& place) {
  if (!lies_within(written, place) && !lies_within(place, written)) return;
  throw std::runtime_error(fmt::format(
      "cannot extract to {}: nothing is written inside the source, which takes in {}", written, place));
}

class Extraction {
 public:
  Extraction(const Tree& tree, uint8_t view, const std::filesystem::path& out, bool overwrite, BulkRead& bulk)
      : tree_(tree), view_(view), overwrite_(overwrite), bulk_(bulk) {
    std::error_code error;
    std::filesystem::create_directories(out, error);
    if (error) throw std::system_error(error, "cannot write to " + out.native());
    root_ = Descriptor(open(out.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!root_) throw OutputError(out);
  }

  void extract(std::span<const uint32_t> textures) {
    std::optional<OutputFolder> folder;
    for (const uint32_t index : textures) {
      std::optional<Texture> texture;
      for (const Node file : tree_.files_of(view_, index)) {
        const std::string path = tree_.path(file);
        const size_t slash = path.rfind('/');
        if (!folder || folder->path() != path.substr(0, slash)) folder.emplace(root_, path.substr(0, slash));
        try {
          if (!texture) texture = tree_.install().open(index);
          extract(file, *tree_.open(file, *texture), *folder, path.substr(slash + 1));
        } catch (const OutputError&) {
          throw;
        } catch (const std::runtime_error& error) {
          complain(fmt::format("cannot read {}: {}", path, error.what()));
          ++failed_;
        }
      }
    }
  }

  ExitCode report(const std::string& out) const {
    std::string text =
        fmt::format("Extracted {} ({}) to {}", counted(written_, "file"), size_text(bytes_), out);
    if (unchanged_ > 0) text += fmt::format("; {} already there", unchanged_.load());
    if (refused_ > 0)
      text += fmt::format("; {} kept, which --overwrite replaces", counted(refused_, "different file"));
    if (failed_ > 0) text += fmt::format("; {} unreadable", failed_.load());
    if (const uint32_t problems = tree_.problems().rows; problems > 0) {
      text += fmt::format("; the source has {} (see 'mipfs check')", counted(problems, "problem"));
    }
    print(printable(text) + "\n");
    return refused_ + failed_ > 0 ? ExitCode::incomplete : ExitCode::success;
  }

 private:
  void extract(Node file, const ByteSource& source, const OutputFolder& folder, const std::string& name) {
    if (const std::optional<Descriptor> existing = folder.existing(name, source.size())) {
      const bool same = *existing && holds(*existing, source);
      if (!same && !overwrite_) complain(fmt::format("{}/{} exists and differs", folder.path(), name));
      if (same || !overwrite_) {
        ++(same ? unchanged_ : refused_);
        bulk_.advance(source.size());
        return;
      }
    }
    NewFile out(folder, name);
    BulkRead::stream(source, [&](Bytes piece) {
      if (caught_signal != 0) throw Interrupted();
      out.append(piece);
      bulk_.advance(piece.size());
      return true;
    });
    out.finish(tree_.attributes(file).modified);
    ++written_;
    bytes_ += source.size();
  }

  static bool holds(const Descriptor& file, const ByteSource& source) {
    return BulkRead::stream(source, [&](Bytes piece) {
      if (caught_signal != 0) throw Interrupted();
      Buffer theirs(piece.size());
      return read(file.get(), theirs.data(), theirs.size()) == std::ssize(piece) &&
             std::memcmp(theirs.data(), piece.data(), piece.size()) == 0;
    });
  }

  const Tree& tree_;
  uint8_t view_;
  bool overwrite_;
  BulkRead& bulk_;
  Descriptor root_;
  std::atomic<uint64_t> written_ = 0;
  std::atomic<uint64_t> bytes_ = 0;
  std::atomic<uint64_t> unchanged_ = 0;
  std::atomic<uint64_t> refused_ = 0;
  std::atomic<uint64_t> failed_ = 0;
};

}  // namespace

ExitCode run_extract(const Arguments& arguments) {
  const Options options = parse_command_options(arguments.options);
  const uint8_t view = find_view(arguments.view);
  const std::string source = find_source(arguments.source);
  const std::filesystem::path out = find_out(arguments.target);
  const std::string written = out / views()[view].name;
  require_apart(written, source);  // before the scan, which may be long
  const auto install = open_source(source, options.install);
  for (const std::string& place : install->listing().reach) require_apart(written, place);
  const Tree tree(*install, options.view);

  const std::vector<uint32_t> textures = select_textures(install->index(), arguments.pattern);
  uint64_t total = 0;
  for (const uint32_t texture : textures) {
    for (const Node file : tree.files_of(view, texture)) total += tree.attributes(file).size;
  }
  if (textures.empty()) throw std::runtime_error(no_match(install->index(), arguments.pattern));
  if (total == 0) {
    throw std::runtime_error(
        fmt::format("none of these textures has a floating-point format, which {}/ needs", arguments.view));
  }

  BulkRead bulk("Extracting", total, options.threads);
  Extraction extraction(tree, view, out, arguments.overwrite, bulk);
  defer_signals();
  try {
    bulk.run(textures, [&](std::span<const uint32_t> run) { extraction.extract(run); });
  } catch (const Interrupted&) {
    std::signal(caught_signal, SIG_DFL);
    std::raise(caught_signal);
    return ExitCode::failure;
  }
  return extraction.report(arguments.target);
}

}  // namespace mipfs
