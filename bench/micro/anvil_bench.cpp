// usage: anvil_bench mount|read MIPFS FOLDER
// Times real mounts of made-up Riders Republic installs, which it writes to FOLDER (3 GB a part) unless they
// are already there. The installs stay in the page cache, so the disk's speed is left out.
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "formats/anvil/games.hpp"
#include "tests/fixtures/anvil_install.hpp"
#include "tests/fixtures/files.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;

constexpr int rounds = 5;
constexpr AnvilGame game = AnvilGame::riders;

void check(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

class File {
 public:
  File(const fs::path& path, int flags) : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0644)) {
    check(descriptor_ >= 0, path);
  }
  ~File() { close(descriptor_); }
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// What could be read, which lies in `buffer`.
  Bytes read(uint64_t offset, MutableBytes buffer) const {
    const ssize_t size = pread(descriptor_, buffer.data(), buffer.size(), static_cast<off_t>(offset));
    check(size >= 0, "read");
    return buffer.first(static_cast<size_t>(size));
  }

  void write(uint64_t offset, Bytes bytes) const {
    check(pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes),
          "write");
  }

 private:
  int descriptor_;
};

template <typename Fill>
void write_install(const fs::path& folder, bool raw, uint32_t rows, const Fill& fill) {
  if (fs::exists(folder / "DataPC.forge")) return;
  fs::create_directories(folder);
  const File file(folder / "unfinished", O_WRONLY | O_CREAT | O_TRUNC);
  ForgeWriter forge({game, 0, raw}, rows, [&](uint64_t offset, Bytes bytes) { file.write(offset, bytes); });
  Random random(1);
  AnvilMaker make(game, random);
  fill(forge, make, random);
  forge.finish();
  fs::rename(folder / "unfinished", folder / "DataPC.forge");
}

/// The game's own counts: 1.3 million rows, of which 46,000 are TextureMaps and 25,000 CompiledMips.
void fill_like_the_game(ForgeWriter& forge, AnvilMaker& make, Random& random) {
  for (uint32_t index = 0, rows = 1; index < 46'000; ++index) {
    const bool large = index % 92 < 25;
    const uint32_t side = large ? 1024 : 64U << random() % 3;
    const Dxgi dxgi = random() % 2 == 0 ? Dxgi::bc1_srgb : Dxgi::bc7_srgb;
    AnvilMap map = make.map(fmt::format("MAD_TEX_TIL_Metal_Painted_{}_DiffuseMap_PC", index),
                            {dxgi, side, side, full_chain(side, side)}, large ? 2 : 0);
    // Zeros keep the file small. No scan reads this level, which fills whole chunks.
    if (large) std::fill_n(map.texture.pixels.begin(), map.texture.info.level_bytes(0), 0);
    forge.add_texture(map);
    for (rows += large ? 3 : 1; rows < uint64_t{1'300'000} * (index + 1) / 46'000; ++rows) {
      forge.add({make.other("Entity", 8)});
    }
  }
}

/// 6,000 textures of 32 to 1,024 pixels a side, of which the larger keep one or two levels apart.
void fill_for_reading(ForgeWriter& forge, AnvilMaker& make, Random& random) {
  constexpr std::array formats{Dxgi::bc1_unorm, Dxgi::bc1_srgb, Dxgi::bc3_unorm, Dxgi::bc5_unorm,
                               Dxgi::bc7_srgb};
  for (uint32_t index = 0; index < 6000; ++index) {
    const uint32_t halvings = between(random, 0, 3);
    const uint32_t width = 1024 >> halvings;
    const uint32_t height = width >> (std::max(1U, between(random, 0, 3)) - 1);
    const TextureInfo info{formats[random() % formats.size()], width, height, full_chain(width, height)};
    forge.add_texture(
        make.map(fmt::format("Texture_{:08X}", random() >> 32), info, std::min(2U, 3 - halvings)));
  }
}

/// The least that any reader must do, on one thread: calls `visit(stored, decoded_size)` for the chunks of
/// the textures, or only for each TextureMap's first. It trusts the forge, which was written above.
template <typename Visit>
void walk_chunks(const fs::path& install, bool first_only, const Visit& visit) {
  const File file(install / "DataPC.forge", O_RDONLY);
  std::array<uint8_t, 48> set{};
  file.read(1094, set);
  constexpr uint64_t batch = 512;
  ByteVector index(batch * 20);
  ByteVector names(batch * 192);
  ByteVector head(512);
  ByteVector stored(1 << 18);
  for (uint64_t row = 0; row < load<uint32_t>(set.data()); ++row) {
    if (row % batch == 0) {
      file.read(load<uint64_t>(&set[8]) + row * 20, index);
      file.read(load<uint64_t>(&set[32]) + row * 192, names);
    }
    const auto record_class = load<uint32_t>(&names[row % batch * 192 + 16]);
    if (record_class != anvil::texture_map_class && (first_only || record_class != anvil::compiled_mip_class))
      continue;
    const uint64_t block_at = load<uint64_t>(&index[row % batch * 20]) + 47;
    file.read(block_at, head);
    const auto count = load<uint32_t>(&head[15]);
    uint64_t at = block_at + 19 + 8 * count;
    for (uint32_t chunk = 0; chunk < (first_only ? 1 : count); ++chunk) {
      const auto size = load<uint32_t>(&head[23 + 8 * chunk]);
      visit(file.read(at + 4, MutableBytes(stored).first(size)), load<uint32_t>(&head[19 + 8 * chunk]));
      at += 4 + size;
    }
  }
}

void decode(Bytes stored, uint32_t size) {
  static ByteVector out(1 << 18);
  if (stored.size() != size) traits_of(Codec::zstd).decode(stored, MutableBytes(out).first(size));
}

template <typename Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A first mount, with no saved index. It answers by the time that the constructor returns.
class Mount {
 public:
  Mount(const fs::path& mipfs, const fs::path& install) {
    fs::create_directory(root());
    std::array<std::string, 6> words{mipfs, install, root(),
                                     "-f",  "-o",    "index_dir=" + (scratch_ / "index").string()};
    std::array<char*, 7> arguments{};
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    errno = posix_spawn(&daemon_, mipfs.c_str(), nullptr, nullptr, arguments.data(), environ);
    check(errno == 0, mipfs);
    while (!fs::exists(root() / "dds")) {
      if (waitpid(daemon_, nullptr, WNOHANG) != 0) throw std::runtime_error("mipfs did not mount");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }
  ~Mount() {
    kill(daemon_, SIGTERM);
    waitpid(daemon_, nullptr, 0);
  }
  Mount(const Mount&) = delete;
  Mount& operator=(const Mount&) = delete;

  fs::path root() const { return scratch_ / "mount"; }

  double peak_megabytes() const {
    std::ifstream status(fmt::format("/proc/{}/status", daemon_));
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
  }

  std::vector<fs::path> textures(size_t expected) const {
    std::vector<fs::path> paths{fs::directory_iterator(root() / "dds/DataPC"), {}};
    if (paths.size() != expected) throw std::runtime_error("the mount lacks textures");
    return paths;
  }

 private:
  TempFolder scratch_;
  pid_t daemon_ = 0;
};

/// One reader takes every file in turn, 128 KiB at a time. In MB/s.
double reading_speed(const fs::path& mipfs, const fs::path& install) {
  const Mount mount(mipfs, install);
  const std::vector<fs::path> paths = mount.textures(6000);
  ByteVector buffer(128 << 10);
  uint64_t total = 0;
  const double seconds = seconds_of([&] {
    for (const fs::path& path : paths) {
      const File file(path, O_RDONLY);
      uint64_t offset = 0;
      while (const size_t size = file.read(offset, buffer).size()) offset += size;
      total += offset;
    }
  });
  return static_cast<double>(total) / 1e6 / seconds;
}

/// libzstd on one core, from memory to memory, which is what `zstd -b` times. In MB/s.
double decoding_speed(const fs::path& install) {
  double seconds = 0;
  double total = 0;
  walk_chunks(install, false, [&](Bytes stored, uint32_t size) {
    seconds += seconds_of([&] { decode(stored, size); });
    total += size;
  });
  return total / 1e6 / seconds;
}

/// Figures by name. Rounds interleave their measurements, so that a busy moment affects all alike.
class Results {
 public:
  double add(const std::string& name, double value) {
    if (values_[name].empty()) names_.push_back(name);
    return values_[name].emplace_back(value);
  }

  void print() {
    fmt::print("{:<58}{:>9}{:>9}{:>9}\n", "", "median", "least", "most");
    for (const std::string& name : names_) {
      std::vector<double>& values = values_[name];
      std::ranges::sort(values);
      fmt::print("{:<58}{:9.2f}{:9.2f}{:9.2f}\n", name, values[values.size() / 2], values.front(),
                 values.back());
    }
  }

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::vector<double>> values_;
};

void time_first_mount(const fs::path& mipfs, const fs::path& install, Results& results) {
  const double fetch = results.add("tables and first chunks, fetched (s)",
                                   seconds_of([&] { walk_chunks(install, true, [](Bytes, uint32_t) {}); }));
  const double read = results.add("tables and first chunks, decoded (s)",
                                  seconds_of([&] { walk_chunks(install, true, decode); }));
  std::optional<Mount> mount;
  const double seconds = results.add("first mount (s)", seconds_of([&] { mount.emplace(mipfs, install); }));
  if (!mount) return;
  results.add("  over fetched", seconds / fetch);
  results.add("  over decoded (target: under 3)", seconds / read);
  results.add("  peak memory (MB; target: within 200)", mount->peak_megabytes());
  mount->textures(46'000);
}

void time_reading(const fs::path& mipfs, const fs::path& folder, Results& results) {
  const double library = results.add("libzstd on one core (MB/s)", decoding_speed(folder / "zstd"));
  const double stored =
      results.add("one reader, stored chunks (MB/s)", reading_speed(mipfs, folder / "stored"));
  const double packed = results.add("one reader, Zstandard (MB/s)", reading_speed(mipfs, folder / "zstd"));
  results.add("  over the lower of the two (target: 0.8 or more)", packed / std::min(library, stored));
}

void run(std::string_view part, const fs::path& mipfs, const fs::path& folder) {
  Results results;
  if (part == "mount") {
    write_install(folder / "large", false, 1'300'000, fill_like_the_game);
    for (int round = 0; round < rounds; ++round) time_first_mount(mipfs, folder / "large", results);
  } else {
    write_install(folder / "zstd", false, 20'000, fill_for_reading);
    write_install(folder / "stored", true, 20'000, fill_for_reading);
    for (int round = 0; round < rounds; ++round) time_reading(mipfs, folder, results);
  }
  results.print();
}

}  // namespace
}  // namespace mipfs::testing

int main(int argc, char** argv) try {
  const std::string_view part = argc == 4 ? argv[1] : "";
  if (part != "mount" && part != "read")
    throw std::runtime_error("usage: anvil_bench mount|read MIPFS FOLDER");
  mipfs::testing::run(part, argv[2], argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
