package io.github.opcuamcp.gms.internal.system;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.space.model.Member;
import io.github.opcuamcp.core.internal.space.model.Reading;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.JsonName;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.gms.internal.CommonArguments;
import io.github.opcuamcp.gms.internal.GmsCalls;
import io.github.opcuamcp.gms.internal.GmsSession;
import jakarta.inject.Inject;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

final class ReadSystem implements Tool<ReadSystem.Arguments, Report> {
  enum Section {
    @JsonName("System")
    SYSTEM,
    @JsonName("Equipment")
    EQUIPMENT,
    @JsonName("Calibration")
    CALIBRATION,
    @JsonName("Production")
    PRODUCTION,
    @JsonName("Capabilities")
    CAPABILITIES
  }

  record Arguments(
      @Doc(SYSTEM) NodeAddress systemNodeId,
      @Doc("What to read.") @Default("System") Section section,
      @Doc("More sensors, jobs or parts fail.") @Bounds(min = 1, max = 100) @Default("100")
          int maximumElements,
      @Doc("Values only, far smaller: no timestamps or wire types.") @Default("false")
          boolean brief,
      @Doc(BYTES) @Bounds(min = 1024, max = 1_048_576) @Default("131072") int maximumResponseBytes,
      @Doc(SESSION) @Size(min = 1, max = 128) Optional<String> sessionName)
      implements CommonArguments {
    Arguments {
      CommonArguments.checkSystem(systemNodeId);
    }
  }

  private final GmsCalls calls;

  @Inject
  ReadSystem(GmsCalls calls) {
    this.calls = calls;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
        "gms_read_system",
        "Read a measuring system",
        "Reads a system's identity and mode, Equipment (probes, with hours of qualification left; negative is expired), Calibration, Production (jobs, parts) or Capabilities. Null means absent.");
  }

  @Override
  public Report call(Arguments arguments, ToolCall call) {
    GmsSession session = calls.open(arguments, call);
    NodeId system = session.system(arguments.systemNodeId());
    Section section = arguments.section();
    Reading reading = session.read(system, table(section), arguments.maximumElements());
    return arguments.brief()
        ? GmsCalls.whole(
            new Report.Values(Brief.of(reading.json()), reading.warnings()),
            call,
            "BrowseAll and ReadValues can read a part of the section.")
        : GmsCalls.whole(
            reading.as(shape(section)),
            call,
            "Repeat the call with brief true, which is several times smaller.");
  }

  private static Member table(Section section) {
    return switch (section) {
      case SYSTEM -> SystemTables.SYSTEM;
      case EQUIPMENT -> EquipmentTable.EQUIPMENT;
      case CALIBRATION -> SystemTables.CALIBRATION;
      case PRODUCTION -> ProductionTable.PRODUCTION;
      case CAPABILITIES -> SystemTables.CAPABILITIES;
    };
  }

  private static Class<? extends Report> shape(Section section) {
    return switch (section) {
      case SYSTEM -> Report.Overview.class;
      case EQUIPMENT -> Report.Equipment.class;
      case CALIBRATION -> Report.Calibration.class;
      case PRODUCTION -> Report.Production.class;
      case CAPABILITIES -> Report.Capabilities.class;
    };
  }
}
