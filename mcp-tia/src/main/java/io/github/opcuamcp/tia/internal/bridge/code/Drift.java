package io.github.opcuamcp.tia.internal.bridge.code;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.tia.internal.bridge.Answers;
import io.github.opcuamcp.tia.internal.bridge.BridgeFailures;
import io.github.opcuamcp.tia.internal.bridge.Link;
import io.github.opcuamcp.tia.internal.bridge.Route;
import io.github.opcuamcp.tia.simaticml.Comparison;
import io.github.opcuamcp.tia.simaticml.SimaticMl;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Compares a PLC's blocks with a folder of exports. Files are matched by the name inside them. */
final class Drift {
  private static final int CHANGES_SHOWN = 5;

  private final Link link;
  private final String plc;
  private final Map<String, JsonNode> blocks = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, String> fileOfBlock = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final ArrayNode different = Json.array();
  private final ArrayNode missingInProject = Json.array();
  private final ArrayNode notCompared = Json.array();
  private final ArrayNode equal = Json.array();
  private final ArrayNode ignored = Json.array();

  Drift(Link link, String plc) {
    this.link = link;
    this.plc = plc;
    Answers.requiredItems(Route.PLC_BLOCKS, link.ask(Route.PLC_BLOCKS, plc), "blocks")
        .forEach(block -> blocks.put(Answers.name(block), block));
  }

  void compare(String file, Supplier<SimaticMl> read) {
    SimaticMl stored;
    try {
      stored = read.get();
    } catch (ToolException e) {
      notCompared.addObject().put("file", file).put("reason", e.getMessage());
      return;
    }
    ObjectNode entry = Json.object().put("block", stored.name()).put("file", file);
    if (!stored.isBlock()) {
      ignored.addObject().put("file", file).put("kind", stored.kind());
    } else if (fileOfBlock.putIfAbsent(stored.name(), file) != null) {
      notCompared.add(
          entry.put("reason", fileOfBlock.get(stored.name()) + " holds a block of the same name."));
    } else if (!blocks.containsKey(stored.name())) {
      missingInProject.add(entry);
    } else {
      compare(stored, requireNonNull(blocks.get(stored.name())), entry);
    }
  }

  private void compare(SimaticMl stored, JsonNode block, ObjectNode entry) {
    SimaticMl current;
    try {
      current = BlockExport.like(stored, link, plc, Answers.name(block)).parsed();
    } catch (ToolException e) {
      boolean aboutThisBlock =
          e.is(BridgeFailures.MALFORMED_ANSWER)
              || (e.details().has("httpStatus") && !e.is(BridgeFailures.LICENSE_REQUIRED));
      if (!aboutThisBlock) {
        throw e;
      }
      notCompared.add(entry.put("reason", e.getMessage()));
      return;
    }
    Comparison comparison =
        stored.diff(current).shortened(link.call().replyBudget() / 10 / CHANGES_SHOWN);
    if (!comparison.isEqual()) {
      entry
          .put("changeCount", comparison.changes().size())
          .set("changes", Json.of(comparison.changes().stream().limit(CHANGES_SHOWN).toList()));
      different.add(
          comparison.notes().isEmpty() ? entry : entry.set("notes", Json.of(comparison.notes())));
    } else if (block.path("isKnowHowProtected").asBoolean() || current.isKnowHowProtected()) {
      notCompared.add(
          entry.put(
              "reason",
              "It is know-how protected. Its interface is equal, but its code is in no export."));
    } else {
      equal.add(Answers.name(block));
    }
  }

  ObjectNode report() {
    List<String> missingInFolder =
        blocks.keySet().stream().filter(name -> !fileOfBlock.containsKey(name)).toList();
    boolean drifted =
        !different.isEmpty() || !missingInProject.isEmpty() || !missingInFolder.isEmpty();
    ObjectNode report =
        Json.object()
            .put("verdict", drifted ? "different" : notCompared.isEmpty() ? "equal" : "incomplete");
    if (!different.isEmpty()) {
      report.put(
          "hint",
          "before is the file, after is the project. Up to "
              + CHANGES_SHOWN
              + " changes of a block are shown; tia_block_compare gives all.");
    }
    report.set("different", different);
    report.set("missingInProject", missingInProject);
    report.set("missingInFolder", Json.of(missingInFolder));
    report.set("notCompared", notCompared);
    report.set("equal", equal);
    return report.set("ignored", ignored);
  }
}
