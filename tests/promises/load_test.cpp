#include "cache/source_storage.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/promises/readers.hpp"

namespace mipfs::testing {
namespace {

using Clock = std::chrono::steady_clock;

/// The most that a process was seen to hold.
struct Peak {
  size_t memory_kib = 0;
  size_t descriptors = 0;

  void observe(pid_t process) {
    const std::string status = read_text(fmt::format("/proc/{}/status", process));
    memory_kib = std::max(memory_kib, std::stoul(status.substr(status.find("VmRSS:") + 6)));
    const auto open_now = std::distance(fs::directory_iterator(fmt::format("/proc/{}/fd", process)), {});
    descriptors = std::max(descriptors, static_cast<size_t>(open_now));
  }
};

/// Every family, with more archives than stay open and more pixels than the cache holds.
Files soak_install() {
  Files files = mixed_install();
  Random random(1);
  for (const Container& container : containers()) {
    for (int at = 0; at < 6; ++at) {
      const TextureInfo info = at == 0 ? TextureInfo{Dxgi::rgba16_float, 256, 256, 4}
                                       : TextureInfo{Dxgi::bc3_unorm, 1024, 1024, 3};
      const std::string stem = fmt::format("large/{0}/{0}{1}", container.name, at);
      files.merge(container.write(stem, {{std::to_string(at), make_texture(random, info)}}, at != 1));
    }
  }
  for (int at = 0; at < 80; ++at) {
    files[fmt::format("many/{}.zip", at)] = zip_of_textures(random, {Dxgi::bc7_unorm, 64, 64}, 1);
  }
  return files;
}

using Load = MountTest;

TEST_F(Load, SoakGivesRightBytesInFlatMemory) {
  const std::chrono::milliseconds length(1000 * number_from_environment("MIPFS_SOAK_SECONDS", 3));
  Sandbox box(soak_install());
  const Files tree = right_tree(box.source());
  Process& daemon = box.mount({"-o", "cache_size=16M,threads=8"});
  Readers readers(box, tree);
  std::vector<const File*> large = readers.files();
  std::erase_if(large, [](const File* file) { return file->second.size() < 256 << 10; });
  for (int reader = 0; reader < 32; ++reader) {
    readers.start([&](Random& random) {
      const File& file =
          random() % 4 == 0 ? *large[random() % large.size()] : *readers.files()[random() % tree.size()];
      const size_t offset = random() % file.second.size();
      readers.read(file, offset, 1 + random() % (256 << 10));
    });
  }

  std::array<Peak, 4> quarters;
  size_t killed = 0;
  Random random(1);
  for (Peak& peak : quarters) {
    for (const auto end = Clock::now() + length / quarters.size(); Clock::now() < end; ++killed) {
      const fs::path path = box / large[random() % large.size()]->first;
      const Process victim({"sh", "-c", R"(exec cat "$0" >/dev/null)", path});
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 20'000));
      peak.observe(daemon.id());
    }
    fmt::print("peak {} KiB, {} descriptors, after {} reads of {} MB and {} killed readers\n",
               peak.memory_kib, peak.descriptors, readers.reads(), readers.bytes_read() / 1'000'000, killed);
  }
  readers.expect_the_mount_to_end();
  EXPECT_EQ(box.unmount(), "");
  readers.stop();

  EXPECT_GT(readers.reads(), 32U);
  for (const Peak& peak : quarters) {
    // Each serving thread has a device of its own, and may be reading an archive that the pool has let go.
    EXPECT_LE(peak.descriptors, SourceStorage::max_open_files + 32);
    // The cache, an entry of 1.4 MB for each of the 64 files that may be open, and the program.
    EXPECT_TRUE(sanitized || peak.memory_kib < (16 + 90 + 32) << 10) << peak.memory_kib;
  }
  // The first seconds fill the cache and the allocator's pools.
  if (sanitized || length < std::chrono::minutes(1)) return;
  const size_t early = std::max(quarters[0].memory_kib, quarters[1].memory_kib);
  EXPECT_LT(quarters[3].memory_kib, early + early / 10);
}

}  // namespace
}  // namespace mipfs::testing
