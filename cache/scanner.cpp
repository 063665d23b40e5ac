#include "cache/scanner.hpp"

#include <algorithm>
#include <deque>

#include "cache/index.hpp"
#include "cache/records.hpp"
#include "cache/source_storage.hpp"
#include "cache/work_pool.hpp"
#include "formats/family.hpp"

namespace mipfs {
namespace {

/// Some families decode blocks to find their textures, and come back to one only soon after.
constexpr size_t scan_cache_bytes = 16 << 20;

/// More than there are cores, so that a cold disk always has several reads to work on.
unsigned default_threads() { return std::clamp(2 * core_count(), 4U, 32U); }

/// Long stretches share more of their folder names, and short ones share the work better.
size_t stretch_for(size_t count) { return std::clamp<size_t>(count / 32, 16, 2048); }

void append(RecordRuns& runs, ByteVector records) {
  if (records.empty()) return;
  const auto owner = std::make_shared<const ByteVector>(std::move(records));
  runs.emplace_back(owner, *owner);
}

/// Runs `work`. If it fails for a reason that may pass, returns the text for a problem row.
template <typename Work>
std::optional<std::string> passing_failure(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const ChangedFileError&) {
    return "the file changed during the scan";
  } catch (const std::system_error& error) {
    return "the file cannot be read: " + error.code().message();
  } catch (const std::bad_alloc&) {
    return "there was not enough memory to scan the file";
  }
}

RecordRuns problem_run(std::string_view reason) {
  RecordWriter writer;
  writer.problem("", reason);
  RecordRuns runs;
  append(runs, writer.take());
  return runs;
}

/// What the scans of all files share.
struct Shared {
  const Listing& listing;
  SourceStorage storage;
  WorkPool pool;
  std::atomic<size_t> files_scanned = 0;
  std::atomic<size_t> textures_found = 0;
  std::atomic<uint64_t> bytes_read = 0;
};

/// Entries that all point at the same bytes could make a small file take hours, or yield gigabytes of
/// records. So what a scan reads and writes is limited to a multiple of the file's size.
class MeteredFile final : public ByteSource {
 public:
  /// Not a `FormatError`, so that it ends the scan of the file and not only that of an entry.
  struct Overspent : std::exception {};

  explicit MeteredFile(const ByteSource& file) : ByteSource(file.size()), file_(file) {}

  void spend(uint64_t bytes) const {
    constexpr uint64_t multiple = 64;
    constexpr uint64_t slack = 1 << 20;
    spent_ += bytes;
    if (spent_ / multiple > size() + slack) throw Overspent();
  }

  std::string origin(uint64_t offset) const override { return file_.origin(offset); }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    spend(out.size());
    file_.read(offset, out);
  }

  const ByteSource& file_;
  mutable std::atomic<uint64_t> spent_ = 0;
};

class FileScan final : public Scan {
 public:
  FileScan(Shared& shared, FileId id) : shared_(shared), id_(id), file_(shared.listing, id) {}

  FileFindings run() {
    const Family* family = family_for(path(), file_);
    try {
      if (family != nullptr) report_damage(writer_, "", [&] { family->scan(*this); });
      append(runs_, take(writer_));
    } catch (const MeteredFile::Overspent&) {
      runs_ = problem_run("the entries overlap: they describe far more than a file of this size can hold");
    }
    account_for(file_);
    for (const auto& companion : companions_) account_for(*companion);
    return {.scanned = std::move(runs_), .linked = {}, .family = number_of(family)};
  }

  std::string_view root() const override { return shared_.listing.root; }
  std::string_view path() const override { return shared_.listing.files[id_].path; }
  const ByteSource& file() const override { return metered_; }
  FileId file_id() const override { return id_; }
  Storage& storage() override { return shared_.storage; }
  Findings& findings() override { return writer_; }

  SourcePtr companion(std::string_view name) override {
    const std::optional<FileId> id = shared_.listing.neighbour(id_, name);
    writer_.companion(name, id ? shared_.listing.files[*id].stamp : 0);
    if (!id) return nullptr;
    return companions_.emplace_back(std::make_shared<ArchiveFile>(shared_.listing, *id));
  }

  void in_parallel(size_t count, const Work& work) override {
    const size_t stretch = stretch_for(count);
    if (count <= 4 * stretch) {
      work(0, count, writer_);
      return;
    }
    append(runs_, take(writer_));
    std::vector<ByteVector> parts(ceil_div(count, stretch));
    shared_.pool.for_each(parts.size(), [&](size_t part) {
      RecordWriter writer;
      work(part * stretch, std::min(count, (part + 1) * stretch), writer);
      parts[part] = take(writer);
    });
    for (ByteVector& part : parts) append(runs_, std::move(part));
  }

 private:
  ByteVector take(RecordWriter& writer) {
    shared_.textures_found += writer.texture_count();
    ByteVector records = writer.take();
    metered_.spend(records.size());
    return records;
  }

  void account_for(const ArchiveFile& file) {
    shared_.bytes_read += file.bytes_read();
    file.require_unchanged();
  }

  Shared& shared_;
  FileId id_;
  ArchiveFile file_;
  MeteredFile metered_{file_};
  std::vector<std::shared_ptr<const ArchiveFile>> companions_;
  RecordWriter writer_;
  RecordRuns runs_;
};

std::optional<FileFindings> reusable(const Listing& listing, FileId id, const Index& saved) {
  const auto file = saved.scanned_file(listing.files[id].path);
  if (!file || file->stamp != listing.files[id].stamp) return std::nullopt;
  bool companions_unchanged = true;
  for_each_record(file->records, [&](const Record& record) {
    if (record.kind() != RecordKind::companion) return;
    const std::optional<FileId> now = listing.neighbour(id, record.companion().name);
    if (record.companion().stamp != (now ? listing.files[*now].stamp : 0)) companions_unchanged = false;
  });
  if (!companions_unchanged) return std::nullopt;
  return FileFindings{.scanned = {file->records}, .linked = {}, .family = file->family};
}

void link(const Family& family, const Listing& listing, std::vector<FileFindings>& files, Storage& storage) {
  std::vector<LinkedFile> linked;
  std::deque<RecordWriter> writers;
  for (FileId id = 0; id < files.size(); ++id) {
    if (files[id].family != number_of(&family)) continue;
    std::vector<Bytes> facts;
    for (const SharedBytes& run : files[id].scanned) {
      for_each_record(run, [&](const Record& record) {
        if (record.kind() == RecordKind::fact) facts.push_back(record.fact());
      });
    }
    if (!facts.empty())
      linked.push_back({id, listing.files[id].path, std::move(facts), &writers.emplace_back()});
  }
  if (linked.empty()) return;

  const auto failure =
      passing_failure([&] { report_damage(writers.front(), "", [&] { family.link(linked, storage); }); });
  for (size_t at = 0; at < linked.size(); ++at) {
    FileFindings& file = files[linked[at].id];
    if (failure) {
      file.linked = problem_run(*failure);
      file.failed = true;
    } else {
      append(file.linked, writers[at].take());
    }
  }
}

}  // namespace

ScanResult scan_source(const Listing& listing, const Index* saved, const ScanOptions& options) {
  std::vector<FileFindings> files(listing.files.size());
  std::vector<FileId> to_scan;
  for (FileId id = 0; id < files.size(); ++id) {
    if (!listing.files[id].scanned) continue;
    if (auto findings = saved != nullptr ? reusable(listing, id, *saved) : std::nullopt) {
      files[id] = *std::move(findings);
    } else {
      to_scan.push_back(id);
    }
  }
  // Large archives start with work that one thread must do alone, so they go first.
  std::ranges::sort(to_scan, {}, [&](FileId id) { return std::pair(~(listing.files[id].size >> 24), id); });

  Shared shared{listing,
                {listing, scan_cache_bytes, options.checksums},
                WorkPool(options.threads != 0 ? options.threads : default_threads())};
  const auto counts = [&] {
    return ScanCounts{to_scan.size(), shared.files_scanned, shared.textures_found,
                      shared.bytes_read + shared.storage.bytes_read()};
  };
  const auto tick = [&] {
    if (options.progress) options.progress(counts());
  };
  const auto scan_file = [&](size_t at) {
    FileFindings& file = files[to_scan[at]];
    if (const auto failure = passing_failure([&] { file = FileScan(shared, to_scan[at]).run(); })) {
      file = {.scanned = problem_run(*failure), .linked = {}, .failed = true};
    }
    ++shared.files_scanned;
  };
  shared.pool.for_each_watched(to_scan.size(), scan_file, tick);
  const auto link_all = [&](size_t /*index*/) {
    for (const Family* family : families()) link(*family, listing, files, shared.storage);
  };
  shared.pool.for_each_watched(1, link_all, tick);
  return {std::move(files), counts()};
}

}  // namespace mipfs
