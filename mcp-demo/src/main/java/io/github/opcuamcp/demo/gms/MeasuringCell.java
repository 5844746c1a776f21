package io.github.opcuamcp.demo.gms;

import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import io.github.opcuamcp.demo.plant.PlantNamespace;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;

/** Builds the measuring machine, and the alarm that its expired probe has raised. */
public final class MeasuringCell {
  private static final Duration YEAR = Duration.ofDays(365);

  private MeasuringCell() {}

  public static void build(PlantNamespace plant) {
    var models = new Models(plant);
    Instant now = Instant.now().truncatedTo(ChronoUnit.MINUTES);
    Branch cell = models.machines().object("MeasuringCell", "G1002").notifier();
    cell.object("D:Identification")
        .with("D:Manufacturer", LocalizedText.english("Example Metrology"))
        .with("D:SerialNumber", "CMM-1207")
        .with("D:ProductInstanceUri", "urn:opcua-mcp:demo:cmm-1207")
        .with("G:SubDeviceClass", "Bridge");

    Branch equipment = cell.object("T:Equipment");
    Branch tools = equipment.object("T:Tools");
    Branch starProbe = probe(tools, "StarProbe", "Star probe", 1, 31.5);
    Branch boreProbe = probe(tools, "BoreProbe", "Bore probe", 2, -6.5);
    equipment
        .object("G:AdditionalSensor")
        .variable("Ambient", models.id("G2002"), 20.0)
        .live(() -> 20 + Math.round(3 * Math.sin(System.currentTimeMillis() / 2000.0)) / 10.0)
        .with("G:Identifier", "A-1")
        .with("0:EngineeringUnits", Models.unit("°C"));

    Branch monitoring = cell.object("T:Monitoring");
    monitoring.object("T:MachineTool").with("T:OperationMode", 1);
    monitoring.object("G:ToolMonitoring").with("G:ActiveTool", new NodeId[] {starProbe.id()});

    Instant calibrated = now.minus(Duration.ofDays(140));
    cell.object("T:Notification")
        .object("T:Prognoses")
        .object("G:Calibration", "G1019")
        .with("G:Calibrated", true)
        .with("G:DateOfCalibration", new DateTime(calibrated))
        .with("T:PredictedTime", new DateTime(calibrated.plus(YEAR)))
        .with("G:CalibrationInterval", (double) YEAR.toMillis());
    production(cell.object("T:Production"));

    Branch management = cell.object("G:ResultManagement", "G1008").notifier();
    var parts = new MeasuredParts(models, now);
    new ResultMethods(models, parts).addTo(management);
    management
        .object("R:Results")
        .variable("Latest", models.id("G2004"), parts.encode(parts.latest()))
        .with("G:UsedTools", new String[] {"PR-1", "PR-2"});
    management
        .object("G:CorrectionsFolder")
        .object("BoreWear", "G1005")
        .with("G:Identifier", "K-1")
        .with("G:CharacteristicIdentifier", "Bore")
        .variable("G:CorrectionValueRelative", -0.012)
        .with("0:EngineeringUnits", Models.unit("mm"));
    new CellEvents(models, cell.id(), management.id(), parts)
        .start(boreProbe.id(), now.minus(Duration.ofMinutes(390)));
  }

  private static Branch probe(
      Branch tools, String name, String label, int number, double hoursLeft) {
    boolean expired = hoursLeft < 0;
    Branch probe =
        tools
            .object(name, "G1007")
            .with("T:Name", label)
            .with("T:Identifier", "PR-" + number)
            .with("T:ControlIdentifier1", uint(number))
            .with("T:ControlIdentifierInterpretation", 0)
            .with("G:IsQualifiedStatus", expired ? 2 : 0);
    probe
        .variable("G:Class", uint(1))
        .with(
            "0:EnumStrings",
            new LocalizedText[] {
              LocalizedText.english("Other"), LocalizedText.english("TactileTouchTrigger")
            });
    probe.variable("T:Locked", false).with("T:ReasonForLocking", 0);
    probe
        .object("T:ToolLife")
        .variable("G:Qualified", tools.models().id("T61"), hoursLeft)
        .with("T:EngineeringUnits", Models.unit("h"))
        .with("T:Indication", 0)
        .with("T:IsCountingUp", false);
    return probe;
  }

  private static void production(Branch production) {
    running(
        production
            .object("T:ActiveProgram", "T59")
            .with("T:Name", "Valve body")
            .with("0:NumberInList", ushort(0))
            .with("T:JobIdentifier", MeasuredParts.LATE_JOB));
    production.object("T:Statistics").with("T:PartsProducedInLifetime", uint(41_260));
    Branch job =
        production
            .object("T:ProductionPlan")
            .object("LateShift", "G1016")
            .with("T:Identifier", MeasuredParts.LATE_JOB)
            .with("0:NumberInList", ushort(0))
            .with("T:RunsCompleted", uint(30))
            .with("G:MeasurementReason", 0);
    job.variable("T:RunsPlanned", uint(48)).with("T:IsValid", true);
    running(job);
    job.object("T:ProductionPrograms")
        .object("ValveBody", "T59")
        .with("T:Name", "Valve body")
        .with("0:NumberInList", ushort(0));
    job.object("T:PartSets")
        .object("Fixture", "T34")
        .with("T:ContainsMixedParts", false)
        .with("T:PartsPlannedPerRun", uint(1))
        .with("T:PartsCompletedPerRun", uint(0))
        .object("T:PartsPerRun")
        .object("Part", "G1017")
        .with("T:Name", "Valve body")
        .with("T:PartQuality", 3)
        .with("T:ProcessIrregularity", 3);
  }

  private static void running(Branch owner) {
    owner
        .object("T:State")
        .variable("0:CurrentState", LocalizedText.english("Running"))
        .with("0:Id", owner.models().id("T138"))
        .with("0:Number", uint(1));
  }
}
