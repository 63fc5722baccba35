#include "gltf/io/file_name.hpp"

#include <clocale>
#include <cwctype>
#include <utility>

#include "core/text.hpp"

namespace throng::detail::gltf {
namespace {

/// Unicode's canonical decompositions. Each mark has pairs: a small letter with that mark, and the one without.
constexpr std::pair<char32_t, std::u32string_view> marked_letters[] = {
    {0x0300, U"àaèeìiòoùuǜüǹnḕēṑōẁwầâằăềêồôờơừưỳyѐеѝи"},
    {0x0301, U"áaéeíióoúuýyćcĺlńnŕrśsźzǘüǵgǻåǽæǿøḉçḗēḯïḱkḿmṍõṓōṕpṹũẃwấâắăếêốôớơứưΐϊάαέεήηίιΰϋόούυώωѓгќк"},
    {0x0302, U"âaêeîiôoûuĉcĝgĥhĵjŝsŵwŷyẑzậạệẹộọ"},
    {0x0303, U"ãañnõoĩiũuṽvẫâẵăẽeễêỗôỡơữưỹy"},
    {0x0304, U"āaēeīiōoūuǖüǟäǡȧǣæǭǫȫöȭõȱȯȳyḡgḹḷṝṛӣиӯу"},
    {0x0306, U"ăaĕeğgĭiŏoŭuḝȩặạйиўуӂжӑаӗе"},
    {0x0307, U"ċcėeġgżzȧaȯoḃbḋdḟfḣhṁmṅnṗpṙrṡsṥśṧšṩṣṫtẇwẋxẏyẛſ"},
    {0x0308, U"äaëeïiöoüuÿyḧhṏõṻūẅwẍxẗtϊιϋυёеїіӓаӛәӝжӟзӥиӧоӫөӭэӱуӵчӹы"},
    {0x0309, U"ảaẩâẳăẻeểêỉiỏoổôởơủuửưỷy"},
    {0x030A, U"åaůuẘwẙy"},
    {0x030B, U"őoűuӳу"},
    {0x030C, U"čcďděeľlňnřršsťtžzǎaǐiǒoǔuǚüǧgǩkǯʒǰjȟh"},
    {0x030F, U"ȁaȅeȉiȍoȑrȕuѷѵ"},
    {0x0311, U"ȃaȇeȋiȏoȓrȗu"},
    {0x031B, U"ơoưu"},
    {0x0323, U"ḅbḍdḥhḳkḷlṃmṇnṛrṣsṭtṿvẉwẓzạaẹeịiọoợơụuựưỵy"},
    {0x0324, U"ṳu"},
    {0x0325, U"ḁa"},
    {0x0326, U"șsțt"},
    {0x0327, U"çcģgķkļlņnŗrşsţtȩeḑdḩh"},
    {0x0328, U"ąaęeįiųuǫo"},
    {0x032D, U"ḓdḙeḽlṋnṱtṷu"},
    {0x032E, U"ḫh"},
    {0x0330, U"ḛeḭiṵu"},
    {0x0331, U"ḇbḏdḵkḻlṉnṟrṯtẕzẖh"},
    {0x3099,
     U"がかぎきぐくげけごこざさじしずすぜせぞそだたぢちづつでてどとばはびひぶふべへぼほゔうゞゝガカギキ"
     U"グクゲケゴコザサジシズスゼセゾソダタヂチヅツデテドトバハビヒブフベヘボホヴウヷワヸヰヹヱヺヲヾヽ"},
    {0x309A, U"ぱはぴひぷふぺへぽほパハピヒプフペヘポホ"},
};

void append_hangul(std::u32string& text, char32_t syllable) {
  constexpr char32_t vowels = 21;
  constexpr char32_t finals = 28;
  text += static_cast<char32_t>(0x1100 + syllable / (vowels * finals));
  text += static_cast<char32_t>(0x1161 + syllable / finals % vowels);
  if (syllable % finals != 0) text += static_cast<char32_t>(0x11A7 + syllable % finals);
}

void append_decomposed(std::u32string& text, char32_t letter) {
  if (letter >= U'가' && letter <= U'힣') return append_hangul(text, letter - U'가');
  for (const auto& [mark, pairs] : marked_letters) {
    for (std::size_t at = 0; letter >= 0x80 && at < pairs.size(); at += 2) {
      if (pairs[at] != letter) continue;
      append_decomposed(text, pairs[at + 1]);
      text += mark;
      return;
    }
  }
  text += letter;
}

/// The same in any locale of the program's. Where the system has no Unicode locale, only ASCII has cases.
char32_t small_letter(char32_t letter) {
  if (letter < 0x80) return letter >= U'A' && letter <= U'Z' ? letter - U'A' + U'a' : letter;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", locale_t{});
  return unicode == locale_t{} ? letter : static_cast<char32_t>(towlower_l(letter, unicode));
}

}  // namespace

std::u32string folded_name(std::string_view name) {
  std::u32string result;
  while (!name.empty()) {
    const char32_t letter = take_character(name);
    if (letter == U'İ') {
      result += U"i\u0307";
    } else {
      append_decomposed(result, letter == U'ς' ? U'σ' : small_letter(letter));
    }
  }
  return result;
}

}  // namespace throng::detail::gltf
