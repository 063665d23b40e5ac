#include "cli/bulk_read.hpp"
#include "cli/check_report.hpp"
#include "cli/commands.hpp"
#include "cli/selection.hpp"
#include "cli/source.hpp"
#include "cli/terminal.hpp"
#include "fs/tree.hpp"

namespace mipfs {

ExitCode run_check(const Arguments& arguments) {
  const Options options = parse_command_options(arguments.options);
  const auto install = open_source(find_source(arguments.source), options.install);
  const Index& index = install->index();
  const Tree tree(*install, options.view);

  CheckReport report(std::filesystem::path(install->listing().source).filename());
  for (uint32_t at = 0; at < index.problem_count(); ++at) {
    const ProblemRow row = index.problem(at);
    report.add_problem({std::string(index.text(row.source)), std::string(index.text(row.entry)),
                        std::string(index.text(row.reason))});
  }
  std::vector<uint32_t> textures = select_textures(index, "");
  uint64_t total = 0;
  for (const uint32_t texture : textures) {
    const FoundTexture found = index.record(index.texture(texture)).texture();
    report.add_texture(found.game, found.info.format().name, found.info.total_bytes());
    total += found.info.total_bytes();
  }
  // Records lie in the order of the scan, so this reads each archive from its start to its end.
  std::ranges::sort(textures, {}, [&](uint32_t texture) { return index.texture(texture).record; });

  std::mutex mutex;
  BulkRead bulk("Checking", total, options.threads);
  bulk.run(textures, [&](std::span<const uint32_t> run) {
    for (const uint32_t texture : run) {
      try {
        BulkRead::stream(*install->open(texture).pixels, [&](Bytes piece) {
          bulk.advance(piece.size());
          return true;
        });
      } catch (const std::runtime_error& error) {
        const std::scoped_lock lock(mutex);
        report.add_unreadable({install->file(index.texture(texture).file).path,
                               tree.path({0, texture, Node::Kind::texture}), error.what()});
      }
    }
  });
  print(arguments.json ? report.json() : report.text());
  return report.all_readable() ? ExitCode::success : ExitCode::incomplete;
}

}  // namespace mipfs
