package io.github.opcuamcp.gms.internal.system;

import io.github.opcuamcp.core.address.NodeAddress;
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
import io.github.opcuamcp.gms.internal.model.Member;
import io.github.opcuamcp.gms.internal.model.Reading;
import jakarta.inject.Inject;
import java.util.Optional;
import java.util.function.Function;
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
    Function<Member, Reading> read =
        table -> session.read(system, table, arguments.maximumElements());
    Report report =
        switch (arguments.section()) {
          case SYSTEM -> read.apply(SystemTables.SYSTEM).as(Report.Overview.class);
          case EQUIPMENT -> read.apply(EquipmentTable.EQUIPMENT).as(Report.Equipment.class);
          case CALIBRATION -> read.apply(SystemTables.CALIBRATION).as(Report.Calibration.class);
          case PRODUCTION -> read.apply(ProductionTable.PRODUCTION).as(Report.Production.class);
          case CAPABILITIES -> read.apply(SystemTables.CAPABILITIES).as(Report.Capabilities.class);
        };
    return GmsCalls.whole(report, call, "BrowseAll and ReadValues can read a part of the section.");
  }
}
