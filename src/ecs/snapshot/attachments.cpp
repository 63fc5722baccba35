#include "ecs/snapshot/attachments.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "core/containers.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "ecs/device/fetch.hpp"
#include "ecs/schema/load_options.hpp"
#include "ecs/schema/migration.hpp"
#include "ecs/schema/schema_layout.hpp"
#include "mirror/mirror.hpp"

namespace throng::detail::ecs {
namespace {

/// Whether both are arrays, or both tables.
bool labels_are_of_a_kind(std::string_view a, std::string_view b) {
  return a.substr(0, a.find(' ')) == b.substr(0, b.find(' '));
}

/// The saved content with the attachment's own schema.
Attachment::Content migrated_content(const SavedAttachment& saved, const Attachment& attachment,
                                     const LoadOptions& options) {
  const Schema& type = *attachment.schema;
  // Arrays and vectors of narrow numbers have no fields to match with those of bytes that were saved undeclared.
  if (type.count() != 0 && type.has_narrow_numbers() && *saved.schema == undeclared_schema(type.size())) {
    Attachment::Content same = saved.content;
    normalise_bools(bools_in(type), type.size(), same.values);
    return same;
  }
  Migration migration(*saved.schema, type, options, printable(attachment.label));
  const std::size_t count = saved.content.values.size() / saved.schema->size();
  Attachment::Content content{std::vector<std::byte>(count * attachment.initial.size()), saved.content.state};
  migration.apply(content.values.data(), saved.content.values.data(), count, attachment.initial);
  return content;
}

bool needs_migration(const SavedAttachment& saved, const Attachment& attachment) {
  if (saved.schema.has_value() != attachment.schema.has_value()) {
    fail(ErrorCode::bad_file, "{} was saved as another kind of thing", printable(saved.label));
  }
  return saved.schema != attachment.schema;
}

}  // namespace

bool Attachments::is_waiting(std::string_view label) const noexcept {
  return std::ranges::find(waiting_, label, &SavedAttachment::label) != waiting_.end();
}

void Attachments::add_new(Attachment& attachment) {
  const auto saved = std::ranges::find(waiting_, attachment.label, &SavedAttachment::label);
  Attachment::Content migrated;
  std::unique_ptr<Attachment::Restoration> restoration;
  if (saved != waiting_.end()) {
    if (timeline_.tick != loaded_tick_ && !attachment.empty()) {
      fail(ErrorCode::invalid_state,
           "the world has been stepped since it loaded a snapshot that holds {}, and only now meets a table of that "
           "name, with rows of its own; call save_with(world, table) before the first step",
           attachment.label);
    }
    const bool differs = needs_migration(*saved, attachment);
    if (differs) migrated = migrated_content(*saved, attachment, options_);
    restoration = attachment.prepare(differs ? migrated : saved->content);
  }
  members_.add(attachment);
  if (restoration) {
    restoration->commit();
    restoration.reset();
    waiting_.erase(saved);
  }
  attachment.each_dependency([this](Attachment& other) { add(other); });
}

void Attachments::first_use(Attachment& attachment) {
  const bool restored = restored_.contains(attachment.label);
  for (const SavedAttachment& saved : waiting_) {
    if (restored || !labels_are_of_a_kind(saved.label, attachment.label) || !saved.schema ||
        saved.schema->name() != attachment.schema->name()) {
      continue;
    }
    const std::string old = printable(saved.label);
    fail(
        ErrorCode::unsupported,
        "the snapshot that was loaded lacks {}, and holds {}, which the world has not met; {}; or set that up first if "
        "the program has both",
        attachment.label, old, rename_or_drop(old, attachment.label));
  }
  attachment.used = true;
}

/// A table may have been given runs of another since it was added.
void Attachments::add_dependencies() {
  for (std::size_t i = 0; i != all().size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows.
    all()[i]->each_dependency([this](Attachment& other) { add(other); });
  }
}

void Attachments::require_distinct_labels(std::string_view action) const {
  std::vector<std::string_view> labels;
  for (const Attachment* member : all()) labels.emplace_back(member->label);
  std::ranges::sort(labels);
  if (const auto twice = std::ranges::adjacent_find(labels); twice != labels.end()) {
    const bool named = (*std::ranges::find(all(), *twice, &Attachment::label))->schema.has_value();
    fail(ErrorCode::unsupported, "the world has {} twice, and can {} only by name; {}", printable(*twice), action,
         named ? "give each a name of its own" : "have it use only one");
  }
}

std::vector<SavedAttachment> Attachments::save(bool for_hash) {
  add_dependencies();
  if (!for_hash) require_distinct_labels("save them");
  std::vector<SavedAttachment> saved(waiting_.begin(), waiting_.end());
  for (Attachment* member : all()) {
    if (Mirror* mirror = member->mirror) {
      std::vector<std::uint32_t> in_use;
      std::ranges::copy_if(mirror->resident_pages(), std::back_inserter(in_use),
                           [&](auto page) { return !mirror->find_page(page)->vacant; });
      fetch_pages(coherence_, *mirror, in_use, for_hash ? "hash" : "save");
    }
    saved.push_back({member->label, member->schema, member->save(for_hash)});
  }
  // Arrays of one name can be hashed, though not saved.
  std::ranges::sort(saved, {}, [](const SavedAttachment& one) { return std::tie(one.label, one.content.values); });
  return saved;
}

void Attachments::canonicalise(const Schema& type, std::span<std::byte> values) const {
  for (const Attachment* member : all()) member->canonicalise(type, values);
}

Attachments::Load::Load(Attachments& owner, std::vector<SavedAttachment> saved, LoadOptions options, bool complete)
    : owner_(owner), options_(std::move(options)), adopted_{owner.members_, {}} {
  owner_.add_dependencies();
  if (complete) owner_.require_distinct_labels("load them");
  match(std::move(saved));

  // Those with no values come first, since they give the ids that the others' values hold.
  for (Attachment* member : owner_.all()) {
    const auto found = std::ranges::find(matched_, member, &decltype(matched_)::value_type::first);
    if (found != matched_.end() && needs_migration(found->second, *member)) continue;
    if (!member->schema && found != matched_.end()) {
      restorations_.push_back(member->prepare(found->second.content));
    } else if (!member->schema) {
      prepare_without(*member);
    } else if (found == matched_.end() && complete && !keeps(options_, member->label)) {
      check_unsaved(*member);
    }
  }
  for (SavedAttachment& waiting : waiting_) {
    if (waiting.schema) translate(*waiting.schema, waiting.content.values);
  }
  for (auto& [member, part] : matched_) {
    if (!part.schema) continue;
    translate(*part.schema, part.content.values);
    if (needs_migration(part, *member)) part.content = migrated_content(part, *member, options_);
    restorations_.push_back(member->prepare(part.content));
  }
}

Attachments::Load::Adopted::~Adopted() {
  for (Attachment* attachment : all) members.remove(*attachment);
}

void Attachments::Load::match(std::vector<SavedAttachment> saved) {
  for (SavedAttachment& part : saved) {
    const bool dropped = drops(options_, part.label);
    if (const std::string* renamed = new_name_of(options_, part.label); renamed != nullptr && !dropped) {
      part.label = *renamed;
    }
    if (dropped || keeps(options_, part.label)) {
      unused_.push_back(std::move(part));
      continue;
    }
    if (!labels_.insert(part.label).second) {
      fail(ErrorCode::unsupported, "two things would load as {}; drop one of them", printable(part.label));
    }
    if (Attachment* member = find(part.label)) {
      matched_.emplace_back(member, std::move(part));
    } else {
      waiting_.push_back(std::move(part));
    }
  }
  labels_.insert(options_.keep.begin(), options_.keep.end());
}

/// A table that only `World::run` is given has not met the world yet in a new process, so the context is asked too.
Attachment* Attachments::Load::find(const std::string& label) {
  if (const auto member = std::ranges::find(owner_.all(), label, &Attachment::label); member != owner_.all().end()) {
    return *member;
  }
  if (owner_.coherence_ == nullptr) return nullptr;
  Attachment* found = nullptr;
  for (Attachment* table : owner_.coherence_->transfers.tables.all()) {
    const bool of_a_world = table->list_count() > 1;
    if (table->label != label || of_a_world) continue;
    if (found != nullptr) {
      fail(ErrorCode::unsupported, "it holds {}, and the context has several; call save_with(world, table) first",
           printable(label));
    }
    found = table;
  }
  if (found == nullptr) return nullptr;
  reserve_more(adopted_.all);
  owner_.members_.add(*found);
  return adopted_.all.emplace_back(found);
}

void Attachments::Load::prepare_without(Attachment& attachment) {
  const auto unused = std::ranges::find(unused_, attachment.label, &SavedAttachment::label);
  const Attachment::Content none;
  auto restoration =
      attachment.prepare_without(unused != unused_.end() ? unused->content : none, keeps(options_, attachment.label));
  if (restoration) restorations_.push_back(std::move(restoration));
}

/// One that the snapshot lacks keeps its values only if they can be nothing but the program's setup.
void Attachments::Load::check_unsaved(const Attachment& attachment) const {
  const std::string label = printable(attachment.label);
  for (const SavedAttachment& waiting : waiting_) {
    if (!labels_are_of_a_kind(waiting.label, label)) continue;
    const std::string old = printable(waiting.label);
    fail(ErrorCode::unsupported,
         "it holds {0}, which this world lacks, and not {1}; {2}; or with {{.keep = {{\"{1}\"}}}} if the program has "
         "both",
         old, label, rename_or_drop(old, label));
  }
  if (!attachment.used || drops(options_, attachment.label)) return;
  fail(ErrorCode::unsupported,
       "it lacks {0}, which kernels have run with; make an array before saving, and give a table to save_with(world, "
       "table); or load with {{.keep = {{\"{0}\"}}}} to go on with its present values",
       label);
}

void Attachments::Load::translate(const Schema& type, std::span<std::byte> values) const {
  for (const auto& restoration : restorations_) restoration->translate(type, values);
}

void Attachments::Load::commit() noexcept {
  for (const auto& restoration : restorations_) restoration->commit();
  adopted_.all.clear();
  owner_.waiting_.swap(waiting_);
  owner_.restored_.swap(labels_);
  std::swap(owner_.options_, options_);
  owner_.loaded_tick_ = owner_.timeline_.tick;
}

}  // namespace throng::detail::ecs
