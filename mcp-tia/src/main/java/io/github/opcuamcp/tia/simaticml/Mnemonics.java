package io.github.opcuamcp.tia.simaticml;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** STL's international mnemonics, for the names that an export gives its instructions. */
final class Mnemonics {
  private static final Pattern TYPED_OPERATION =
      Pattern.compile("(ADD|SUB|MUL|DIV|EQ|NE|GT|LT|GE|LE)_([IDR])");
  private static final Map<String, String> OPERATORS =
      Map.of(
          "ADD", "+", "SUB", "-", "MUL", "*", "DIV", "/", "EQ", "==", "NE", "<>", "GT", ">", "LT",
          "<", "GE", ">=", "LE", "<=");

  private Mnemonics() {}

  /** Empty for a line without an instruction. A name that is not known here stays as it is. */
  static String of(String token) {
    Matcher typed = TYPED_OPERATION.matcher(token);
    if (typed.matches()) {
      return OPERATORS.get(typed.group(1)) + typed.group(2);
    }
    return switch (token) {
      case "COMMENT", "EMPTY_LINE" -> "";
      case "Assign" -> "=";
      case "NEG" -> "NOT";
      case "Rise" -> "FP";
      case "Fall" -> "FN";
      case "OnDelay" -> "SD";
      case "OffDelay" -> "SF";
      case "Pulse" -> "SP";
      case "Extend" -> "SE";
      case "Retentive" -> "SS";
      case "Free" -> "FR";
      case "OPEN_DB" -> "OPN";
      case "OPEN_DI" -> "OPNI";
      case "JUN" -> "JUO";
      case "CAC" -> "TAK";
      case "SRSW" -> "SSI";
      case "SRSD" -> "SSD";
      case "XW" -> "XOW";
      case "XD" -> "XOD";
      case "RND_M" -> "RND-";
      case "RND_P" -> "RND+";
      case "BRACKET" -> ")";
      case "BRACK_MCR" -> ")MCR";
      case "ADD", "ADDAR1", "ADDAR2" -> token.replace("ADD", "+");
      case "INV_I", "INV_D", "NEG_I", "NEG_D", "NEG_R" -> token.replace("_", "");
      case "ABS_R", "MOD_D", "LAR1_ACCU1", "LAR2_ACCU1", "TAR1_ACCU1", "TAR2_ACCU1" ->
          token.substring(0, token.indexOf('_'));
      case "NOP_0", "NOP_1", "L_DBLG", "L_DILG", "L_DBNO", "L_DINO", "LAR1_AR2", "TAR1_AR2" ->
          token.replace('_', ' ');
      default -> token.replace("_BRACK", "(");
    };
  }
}
