#include "cli/options.hpp"

#include <charconv>

#include "cache/index_store.hpp"
#include "formats/core/text.hpp"

namespace mipfs {
namespace {

constexpr unsigned max_threads = 64;

// What mount(8) and fstab may pass. The mount is always ro,nosuid,nodev,noexec, and keeps no access times.
constexpr auto generic_options = std::to_array<std::string_view>(
    {"defaults",      "ro",         "rw",         "suid",      "nosuid",     "dev",        "nodev",
     "exec",          "noexec",     "auto",       "noauto",    "user",       "users",      "nouser",
     "owner",         "group",      "nofail",     "_netdev",   "comment",    "atime",      "noatime",
     "diratime",      "nodiratime", "relatime",   "sync",      "async",      "norelatime", "strictatime",
     "nostrictatime", "lazytime",   "nolazytime", "dirsync",   "silent",     "loud",       "iversion",
     "noiversion",    "mand",       "nomand",     "symfollow", "nosymfollow"});

std::vector<std::string> split_options(const std::vector<std::string>& lists) {
  std::vector<std::string> options;
  for (const std::string& list : lists) {
    options.emplace_back();
    for (size_t at = 0; at < list.size(); ++at) {
      if (list[at] == ',') {
        options.emplace_back();
        continue;
      }
      if (list.compare(at, 2, "\\,") == 0) ++at;
      options.back() += list[at];
    }
  }
  std::erase(options, "");
  return options;
}

[[noreturn]] void refuse(std::string_view option, std::string_view wanted) {
  throw UsageError(fmt::format("bad option '{}': {}", option, wanted));
}

/// The number at the start of `text`, which keeps the rest.
std::optional<uint64_t> take_number(std::string_view& text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text = {end, text.end()};
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

size_t parse_size(std::string_view option, std::string_view value) {
  const std::optional<uint64_t> number = take_number(value);
  const size_t power = value.empty() ? 0 : std::string_view("bkmgt").find(ascii_lower(value[0]));
  const std::string rest = ascii_lower(value.substr(std::min<size_t>(1, value.size())));
  if (!number || power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib") ||
      *number > SIZE_MAX >> (10 * power)) {
    refuse(option, "give a size such as 64M or 2G");
  }
  return *number << (10 * power);
}

unsigned parse_threads(std::string_view option, std::string_view value) {
  const uint64_t number = take_number(value).value_or(0);
  if (!value.empty() || number < 1 || number > max_threads)
    refuse(option, fmt::format("give 1 to {}", max_threads));
  return static_cast<unsigned>(number);
}

/// No shell expands a `~` in the middle of a list of options.
std::string parse_folder(std::string_view option, std::string_view value) {
  if (value.empty()) refuse(option, "give a folder");
  if (!value.starts_with('~')) return std::string(value);
  const char* home = secure_getenv("HOME");
  if (home == nullptr || (value != "~" && !value.starts_with("~/"))) refuse(option, "give the whole path");
  return home + std::string(value.substr(1));
}

void apply(const std::string& option, Options& options) {
  const std::string_view name = std::string_view(option).substr(0, option.find('='));
  const std::string_view value = std::string_view(option).substr(std::min(option.size(), name.size() + 1));
  if (name == "cache_size") {
    options.install.cache_bytes = parse_size(option, value);
  } else if (name == "threads") {
    options.install.scan.threads = options.threads = parse_threads(option, value);
  } else if (name == "index_dir") {
    options.install.index_folder = parse_folder(option, value);
  } else if (name == "tiers") {
    if (value != "best" && value != "all") refuse(option, "give tiers=best or tiers=all");
    options.install.best_tiers = value == "best";
  } else if (name == "max_read") {
    // libfuse would take it, and then give up just after the mount has been announced.
    refuse(option, "mipfs sets the size of its reads itself");
  } else if (option == "dx10") {
    options.view.dds_style = DdsStyle::dx10;
  } else if (option == "flip") {
    options.view.flip = true;
  } else if (option == "no_checksums") {
    options.install.scan.checksums = false;
  } else if (!starts_with_ignoring_case(name, "x-") && std::ranges::count(generic_options, name) == 0) {
    options.fuse.push_back(option);
  }
}

Options parse(const std::vector<std::string>& lists, size_t cache_bytes) {
  Options options;
  options.install.index_folder = default_index_folder();
  options.install.cache_bytes = cache_bytes;
  for (const std::string& option : split_options(lists)) apply(option, options);
  return options;
}

}  // namespace

Options parse_mount_options(const std::vector<std::string>& lists) {
  return parse(lists, InstallOptions().cache_bytes);
}

Options parse_command_options(const std::vector<std::string>& lists) {
  Options options = parse(lists, 16 << 20);
  if (!options.fuse.empty()) throw UsageError(fmt::format("unknown option '{}'", options.fuse.front()));
  if (options.threads == 0) options.threads = std::clamp(core_count(), 2U, 16U);
  return options;
}

}  // namespace mipfs
