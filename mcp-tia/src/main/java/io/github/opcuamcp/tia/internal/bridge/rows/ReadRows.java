package io.github.opcuamcp.tia.internal.bridge.rows;

import static io.github.opcuamcp.tia.internal.bridge.rows.Rows.OFFSET;
import static io.github.opcuamcp.tia.internal.bridge.rows.Rows.PLC;

import io.github.opcuamcp.core.ToolGroup;
import io.github.opcuamcp.core.tool.AnyTool;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.tia.internal.bridge.Route;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** What is in TIA Portal and in the open project. */
public final class ReadRows implements ToolGroup {
  record None() {}

  record Listing(@Doc(OFFSET) @Bounds(min = 0) Optional<Integer> offset) {}

  record Plc(@Doc(PLC) String plc) {}

  record OfPlc(@Doc(PLC) String plc, @Doc(OFFSET) @Bounds(min = 0) Optional<Integer> offset) {}

  record OfDevice(
      @Doc("Station name from tia_devices.") String device,
      @Doc(OFFSET) @Bounds(min = 0) Optional<Integer> offset) {}

  record Catalog(
      @Doc("Part of an order number or a name, such as 6ES7 214.") @Size(min = 1) String filter,
      @Doc(OFFSET) @Bounds(min = 0) Optional<Integer> offset) {}

  private final Rows rows;

  @Inject
  ReadRows(Rows rows) {
    this.rows = rows;
  }

  @Override
  public List<AnyTool<?, ?>> tools() {
    return List.of(
        rows.read(
            Route.READINESS,
            None.class,
            "Check the bridge's host",
            "Checks what Openness needs on the bridge's host: 64 bits, user group, API and registry. Use it when TIA will not start."),
        rows.read(
            Route.INSTANCES,
            None.class,
            "List TIA processes",
            "Lists the running TIA Portal processes and their projects. Use it before tia_connect."),
        rows.read(
            Route.STATUS,
            None.class,
            "Show the bridge's state",
            "Says whether the bridge is attached to TIA Portal and has a project open."),
        rows.read(
            Route.PROJECTS,
            Listing.class,
            "List projects",
            "Lists the projects that the bridge sees, to find a path for tia_connect."),
        rows.read(
            Route.PROJECT_INFO,
            None.class,
            "Show the open project",
            "Gives the name and path of the open project."),
        rows.read(
            Route.PROJECT_LANGUAGES,
            None.class,
            "List project languages",
            "Lists the project's text languages. Check them before importing XML with comments."),
        rows.read(
            Route.PLCS,
            Listing.class,
            "List PLCs",
            "Lists the PLC names that other tools take as plc."),
        rows.read(
            Route.DEVICES,
            Listing.class,
            "List devices",
            "Lists the stations, whose names other tools take as device."),
        rows.read(
            Route.DEVICE_TREE,
            OfDevice.class,
            "Show a device's modules",
            "Gives a station's racks, modules and addresses. Address lengths are in bits."),
        rows.read(
            Route.DEVICE_CONNECTIONS,
            OfDevice.class,
            "List a device's connections",
            "Lists the communication connections of a station."),
        rows.read(
            Route.PLC_BLOCKS,
            OfPlc.class,
            "List blocks",
            "Lists a PLC's blocks with type, language, number and isConsistent. Check names here before creating."),
        rows.read(
            Route.PLC_TYPES, OfPlc.class, "List data types", "Lists a PLC's data types (UDTs)."),
        rows.read(
            Route.PLC_TAGS,
            OfPlc.class,
            "List tags",
            "Lists a PLC's tag tables with their tags and addresses."),
        rows.read(
            Route.PLC_WATCHTABLES, OfPlc.class, "List watch tables", "Lists a PLC's watch tables."),
        rows.read(
            Route.CATALOG,
            Catalog.class,
            "Search the hardware catalog",
            "Finds the typeIdentifier of a CPU or module. Slow, so filter narrowly."),
        rows.read(
            Route.CONNECTIONS_DIAGNOSE,
            None.class,
            "Diagnose S7 connections",
            "Says why an S7 connection cannot be made."),
        rows.read(Route.SUBNETS, Listing.class, "List subnets", "Lists the project's subnets."),
        rows.read(
            Route.PG_INTERFACES,
            Plc.class,
            "List PG/PC interfaces",
            "Lists the connection modes and interfaces that tia_download takes. Does not scan the network."),
        rows.read(
            Route.ONLINE_STATE,
            Plc.class,
            "Show the online state",
            "Says whether TIA Portal is online with a PLC. Import, export and compile need it offline."));
  }
}
