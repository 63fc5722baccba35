#include <algorithm>

#include <sys/stat.h>

#include "gltf/asset.hpp"
#include "support/comma_locale.hpp"
#include "support/errors.hpp"

namespace throng::test {
namespace {

class Saved : public Asset {
 public:
  bool has_triangle(std::string_view file) { return load(file).meshes.at(0).primitives.at(0).positions == triangle; }

  /// The JSON with `member` written first, exactly as given.
  std::string with_member(const std::string& member) const { return '{' + member + ',' + text().substr(1); }
};

}  // namespace

using Glb = Saved;
using Json = Saved;
using Uris = Saved;

TEST_F(Glb, IsKnownByItsContent) { EXPECT_TRUE(has_triangle(glb())); }

TEST_F(Glb, MayHaveTrailingBytesAndUnknownChunks) {
  EXPECT_TRUE(has_triangle(glb() + "trailing bytes"));
  EXPECT_TRUE(
      has_triangle(glb_file(glb_chunk("JSON", text("")) + glb_chunk("XTRA", "1234") + glb_chunk("BIN", buffer()))));
  EXPECT_TRUE(has_triangle(glb_file(glb_chunk("JSON", text())) + "trailing bytes"));
}

TEST_F(Glb, MayBePaddedInAnyWay) {
  for (std::string json = text(""); json.size() < text("").size() + 4; json += '\0') {
    const std::string uncounted((4 - json.size() % 4) % 4, ' ');
    EXPECT_TRUE(has_triangle(glb_file(glb_chunk("JSON", json) + glb_chunk("BIN", buffer()))));
    EXPECT_TRUE(has_triangle(glb_file(glb_chunk("JSON", json) + uncounted + glb_chunk("BIN", buffer()))));
  }
}

TEST_F(Glb, IsRefusedWhereverItIsCut) {
  const std::string file = glb();
  for (std::size_t size = 4; size < file.size(); ++size) {
    EXPECT_TRUE(refuses(file.substr(0, size), ErrorCode::bad_file, "GLB header: the file is truncated"));
  }
  EXPECT_TRUE(refuses(glb_file(file.substr(12, 20)), ErrorCode::bad_file, "GLB JSON chunk: it is truncated"));
  EXPECT_TRUE(refuses(glb_file(file.substr(12, file.size() - 13)), ErrorCode::bad_file,
                      "GLB binary chunk: it is truncated: 36 bytes are declared, but 35 are left"));
}

TEST_F(Glb, NeedsItsVersionAndItsChunks) {
  EXPECT_TRUE(refuses(glb().replace(4, 1, "\1"), ErrorCode::unsupported, "GLB header: version 1 is not supported"));
  EXPECT_TRUE(refuses(glb_file(glb_chunk("BIN", "")), ErrorCode::bad_file, "GLB header: the first chunk is not JSON"));
  EXPECT_TRUE(refuses(glb_file(glb_chunk("JSON", text(""))), ErrorCode::bad_file, "buffer 0: it has no uri"));
}

TEST_F(Json, MayHaveAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_TRUE(has_triangle("\xEF\xBB\xBF" + with_member("\r\n\"extras\": 1\r\n") + "\r\n\x1A"));
}

TEST_F(Json, IsRefusedWithTheCauseUnlessItIsUtf8) {
  std::u16string utf16 =
      u"\uFEFF"
      uR"({"asset": {"version": "2.0"}, "nodes": [{"name": "é😀"}]})";
  std::string bytes = bytes_of(std::vector(utf16.begin(), utf16.end()));
  EXPECT_TRUE(refuses(bytes, ErrorCode::bad_file, "it is UTF-16 text, and glTF must be UTF-8"));
  for (std::size_t at = 0; at < bytes.size(); at += 2) std::swap(bytes[at], bytes[at + 1]);
  EXPECT_TRUE(refuses(bytes, ErrorCode::bad_file, "it is UTF-16 text, and glTF must be UTF-8"));
  EXPECT_TRUE(fails([&] { load(with_member("\n\"extras\": \"caf\xE9\"")); }, ErrorCode::bad_file,
                    {"line 2, column 16", "glTF must be UTF-8"}));
}

TEST_F(Json, MayHoldNanWhereNothingReadsIt) {
  set("/nodes/0/name", R"("\"NaN inf")");
  EXPECT_EQ(load(with_member(R"("extras": [NaN, -Infinity, -nan, inf])")).nodes.at(0).name, "\"NaN inf");
}

TEST_F(Json, MayGiveAnyVersionThatIsReadAs2) {
  for (const char* version : {R"("2")", R"("2.1")", "2.0"}) {
    set("/asset/version", version);
    EXPECT_TRUE(has_triangle(text())) << version;
  }
}

TEST_F(Json, MeansTheSameInALocaleWithDecimalCommas) {
  set("/nodes/0/scale", "[0.5, 1.5, 2.5]");
  const std::string file = text();
  for (const bool arabic : {false, true}) {
    const CommaLocale locale(arabic);
    EXPECT_EQ(load(file).nodes.at(0).rest.scale, glm::vec3(0.5f, 1.5f, 2.5f)) << arabic;
  }
}

TEST_F(Json, IsRefusedWhenNestedTooDeeply) {
  const auto nested = [&](std::size_t depth) {
    return with_member(R"("extras": )" + std::string(depth, '[') + std::string(depth, ']'));
  };
  EXPECT_TRUE(has_triangle(nested(255)));
  EXPECT_TRUE(
      refuses(nested(100'000), ErrorCode::limit_exceeded, "257 levels of JSON nesting are more than the limit"));
}

TEST_F(Json, IsRefusedWhenItIsSomethingElse) {
  EXPECT_TRUE(refuses(" \n", ErrorCode::bad_file, "it is empty"));
  EXPECT_TRUE(refuses("Kaydara FBX\n", ErrorCode::bad_file, R"(it is not glTF: it starts with "Kaydara FBX")"));
  EXPECT_TRUE(refuses(R"({"a": 1})", ErrorCode::bad_file, "it is not glTF: its JSON has no asset"));
  EXPECT_TRUE(refuses("{\n\"a\": }", ErrorCode::bad_file, "its JSON is broken: parse error at line 2, column 6"));
  EXPECT_TRUE(refuses(text().substr(0, 100), ErrorCode::bad_file, "its JSON is broken"));
  EXPECT_TRUE(refuses(text() + text(), ErrorCode::bad_file, "its JSON is broken: more text follows its end"));
}

TEST_F(Uris, HoldDataOfAnyMediaTypeAndSpelling) {
  std::string escaped;
  for (const char byte : buffer()) escaped += fmt::format("%{:02X}", static_cast<std::uint8_t>(byte));
  EXPECT_TRUE(has_triangle(text("data:," + escaped)));
  EXPECT_TRUE(has_triangle(text("DATA:model/x;charset=utf-8;BASE64," + base64(buffer()).insert(10, "\r\n"))));
  EXPECT_TRUE(refuses(text("data:;base64,AA*A"), ErrorCode::bad_file, "buffer 0: its data URI is not valid base64"));
}

TEST_F(Uris, FindFilesHoweverExportersSpellThem) {
  const std::pair<std::string, std::string> spellings[] = {
      {"a b.bin", "a%20b.bin"},       {"c d.bin", "c d.bin"},       {"e f.bin", "e+f.bin"},
      {"g+h.bin", "g+h.bin"},         {"10%.bin", "10%.bin"},       {"i%20j.bin", "i%20j.bin"},
      {"k l%.bin", "k%20l%.bin"},     {"m#1.bin", "m#1.bin"},       {"n.bin", "n.bin?v=2"},
      {"sub/o.bin", ".\\sub\\o.bin"}, {"Data/P.BIN", "data/p.bin"}, {"❤.bin", "%E2%9D%A4.bin"},
      {"\xE9.bin", "%E9.bin"},        {"u\u0308.bin", "Ü.bin"},     {"rig:q.bin", "rig:q.bin"},
      {"r.bin", "file://r.bin"},      {"s.bin", "nowhere/../s.bin"}};
  for (const auto& [name, uri] : spellings) {
    write(name, buffer());
    EXPECT_TRUE(has_triangle(text(uri))) << uri;
  }
}

TEST_F(Uris, FindNamesInAnyCaseComposedOrNot) {
  const std::pair<std::string, std::string> spellings[] = {
      {"Łódź", "ło\u0301dz\u0301"}, {"ČAPEK", "c\u030Capek"},
      {"Việt", "vie\u0323\u0302t"}, {"ЙОД", "и\u0306од"},
      {"Ύφος", "Υ\u0301ΦΟΣ"},       {"İz", "I\u0307Z"},
      {"ボーン", "ホ\u3099ーン"},   {"한국", "\u1112\u1161\u11AB\u1100\u116E\u11A8"}};
  for (const auto& [composed, decomposed] : spellings) {
    write("composed/" + composed, buffer());
    write("decomposed/" + decomposed, buffer());
    EXPECT_TRUE(has_triangle(text("composed/" + decomposed))) << composed;
    EXPECT_TRUE(has_triangle(text("decomposed/" + composed))) << composed;
  }
  EXPECT_TRUE(refuses(text("composed/Capek"), ErrorCode::io, R"(buffer 0: "composed/Capek" is missing)"));
}

TEST_F(Uris, PreferTheExactNameAndDoNotGuessBetweenOthers) {
  write("data.bin", buffer());
  write("DATA.bin", std::string(36, '\0'));
  if (std::filesystem::equivalent(folder() / "data.bin", folder() / "DATA.bin"))
    GTEST_SKIP() << "names have no case here";
  EXPECT_TRUE(has_triangle(text("data.bin")));
  EXPECT_TRUE(refuses(text("Data.bin"), ErrorCode::io, R"(buffer 0: "Data.bin" could be)"));
}

TEST_F(Uris, FromTheAuthorsMachineFindTheFileBesideTheModel) {
  write("data.bin", buffer());
  EXPECT_TRUE(has_triangle(text(R"(C:\Export\data.bin)")));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the file of that name beside the model is used")));
}

TEST_F(Uris, StayInTheModelsFolderUnlessTheCallerWidensIt) {
  const std::filesystem::path outside = write("../model-2/data.bin", buffer());
  std::filesystem::create_symlink(outside, folder() / "link.bin");
  std::filesystem::create_directory_symlink(outside.parent_path(), folder() / "links");
  const std::string file_uri = fmt::format("file://{}", outside.string());
  for (const std::string uri :
       {"../model-2/data.bin", "%2e%2e/model-2/data.bin", "..\\model-2\\data.bin", "link.bin", "LINK.bin",
        "LINKS/DATA.bin", "nowhere/../link.bin", "..%2Fmodel-2%2Fdata.bin", outside.c_str(), file_uri.c_str()}) {
    options.reachable_folder.clear();
    EXPECT_TRUE(refuses(text(uri), ErrorCode::io, fmt::format(R"(buffer 0: "{}" is outside the model's folder)", uri)));
    options.reachable_folder = folder() / "../model-2/";
    EXPECT_TRUE(has_triangle(text(uri))) << uri;
  }
}

TEST_F(Uris, MaySpellTheWayIntoAReachableFolderInAnyCase) {
  write("own.bin", buffer());
  write("../shared/data/t.bin", buffer());
  std::filesystem::create_symlink(write("../shared/other/t.bin", buffer()), folder() / "../shared/data/link.bin");
  options.reachable_folder = folder() / "../shared/data";
  for (const std::string uri :
       {"../shared/Data/t.bin", "../SHARED/DATA/T.BIN", "../Shared/data/t.bin", "../MODEL/own.bin"}) {
    EXPECT_TRUE(has_triangle(text(uri))) << uri;
  }
  for (const std::string uri :
       {"../SHARED/other/t.bin", "../shared/OTHER/t.bin", "../SHARED/DATA/../other/t.bin", "../SHARED/DATA/link.bin",
        "../SHARED/DATA/LINK.bin", "../SHARED/gone.bin", "../SHARED"}) {
    EXPECT_TRUE(refuses(text(uri), ErrorCode::io, fmt::format(R"(buffer 0: "{}" is outside the model's folder)", uri)));
  }
}

TEST_F(Uris, ReachOnlyWholeRegularLocalFiles) {
  write("sub/short.bin", "1234");
  EXPECT_TRUE(refuses(text("gone.bin"), ErrorCode::io, R"(buffer 0: "gone.bin" is missing from)"));
  EXPECT_TRUE(refuses(text("sub/short.bin%00"), ErrorCode::io, R"(buffer 0: "sub/short.bin%00" is missing)"));
  EXPECT_TRUE(refuses(text("sub"), ErrorCode::io, R"(buffer 0: "sub" is not a regular file)"));
  EXPECT_TRUE(refuses(text("blob:1234"), ErrorCode::unsupported, R"(buffer 0: "blob:1234" is not a local file)"));
  EXPECT_TRUE(refuses(text(std::string(4097, 'a')), ErrorCode::limit_exceeded, "buffer 0: 4097 bytes in a path"));
  EXPECT_TRUE(refuses(text("sub/short.bin"), ErrorCode::bad_file,
                      "buffer 0: its data is truncated: 36 bytes are declared, but there are 4"));
}

TEST_F(Uris, NeitherWaitForAPipeNorFollowALoopOfLinks) {
  write("data.bin", "");
  ASSERT_EQ(mkfifo((folder() / "pipe").c_str(), 0600), 0);
  std::filesystem::create_symlink("pipe", folder() / "link");
  std::filesystem::create_symlink("loop", folder() / "loop");
  EXPECT_TRUE(refuses(text("pipe"), ErrorCode::io, R"(buffer 0: "pipe" is not a regular file)"));
  EXPECT_TRUE(refuses(text("link"), ErrorCode::io, R"(buffer 0: "link" is not a regular file)"));
  EXPECT_TRUE(refuses(text("loop"), ErrorCode::io, R"(buffer 0: "loop" is missing)"));
  EXPECT_TRUE(fails([&] { (void)load_gltf(folder() / "pipe"); }, ErrorCode::io, {"pipe: it is not a regular file"}));
}

TEST_F(Uris, ToAHugeFileAreRefusedUnread) {
  std::filesystem::resize_file(write("huge.bin", ""), std::uintmax_t{1} << 31);
  EXPECT_TRUE(refuses(text("huge.bin"), ErrorCode::limit_exceeded, "buffer 0: 2147483648 bytes in one file"));
}

TEST_F(Uris, AreRelativeToAModelWithAccentsAndSpacesInItsPath) {
  write("mes modèles/data.bin", buffer());
  EXPECT_EQ(load_gltf(write("mes modèles/Élan 1.GLTF", text("data.bin"))).name, "Élan 1.GLTF");
}

TEST_F(Uris, NeedAModelThatIsAFile) {
  write("data.bin", "");
  EXPECT_TRUE(fails([&] { (void)load_gltf(folder() / "gone.glb"); }, ErrorCode::io, {"gone.glb: it cannot be read"}));
  EXPECT_TRUE(fails([&] { (void)load_gltf(folder()); }, ErrorCode::io, {"model: it is not a regular file"}));
}

}  // namespace throng::test
