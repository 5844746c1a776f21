package io.github.opcuamcp.tia.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.json.Json;
import java.net.URLEncoder;
import java.util.Optional;

/** One operation of a {@link Plan}. Each is one POST to the bridge. */
public sealed interface Step {
  /** Such as {@code tag.create}. */
  String op();

  /** The default route, with names percent-encoded and a literal {@code {plc}}. */
  String path();

  /** One line for a person. */
  String summary();

  /** The request's body: the record's components, less those in the path. */
  default ObjectNode body() {
    return (ObjectNode) Json.of(this);
  }

  private static String segment(String name) {
    String encoded = URLEncoder.encode(name, UTF_8).replace("+", "%20");
    return name.equals(".") || name.equals("..") ? encoded.replace(".", "%2E") : encoded;
  }

  record CreateSubnet(String typeIdentifier, String name) implements Step {
    @Override
    public String op() {
      return "subnet.create";
    }

    @Override
    public String path() {
      return "/subnets";
    }

    @Override
    public String summary() {
      return "Create subnet " + name;
    }
  }

  record CreateDevice(String typeIdentifier, Optional<String> deviceItemName, String deviceName)
      implements Step {
    @Override
    public String op() {
      return "device.create";
    }

    @Override
    public String path() {
      return "/devices";
    }

    @Override
    public String summary() {
      return "Create device " + deviceName;
    }
  }

  /** The name depends only on the spec, so a second run finds the module by it. */
  record PlugModule(String device, String typeIdentifier, String name, int position)
      implements Step {
    @Override
    public String op() {
      return "device.plug";
    }

    @Override
    public String path() {
      return "/devices/" + segment(device) + "/plug";
    }

    @Override
    public String summary() {
      return "Plug module " + name + " into " + device;
    }

    @Override
    public ObjectNode body() {
      return Step.super.body().without("device");
    }
  }

  record ConnectNetwork(String device, String subnet, String ip, boolean createIoSystem)
      implements Step {
    @Override
    public String op() {
      return "network.connect";
    }

    @Override
    public String path() {
      return "/network/connect";
    }

    @Override
    public String summary() {
      return "Connect " + device + " to " + subnet + " as " + ip;
    }
  }

  record CreateTagTable(String name) implements Step {
    @Override
    public String op() {
      return "tagtable.create";
    }

    @Override
    public String path() {
      return "/plcs/{plc}/tagtables";
    }

    @Override
    public String summary() {
      return "Create tag table " + name;
    }
  }

  record CreateTag(String table, String name, String dataType, Optional<String> address)
      implements Step {
    @Override
    public String op() {
      return "tag.create";
    }

    @Override
    public String path() {
      return "/plcs/{plc}/tagtables/" + segment(table) + "/tags";
    }

    @Override
    public String summary() {
      return "Create tag " + name + " in " + table;
    }

    @Override
    public ObjectNode body() {
      return Step.super.body().without("table");
    }
  }

  record CreateFb(String name, String language) implements Step {
    @Override
    public String op() {
      return "fb.create";
    }

    @Override
    public String path() {
      return "/plcs/{plc}/blocks/fb";
    }

    @Override
    public String summary() {
      return "Create the empty " + language + " FB " + name;
    }
  }

  record CreateInstanceDb(String name, String instanceOfName) implements Step {
    @Override
    public String op() {
      return "instancedb.create";
    }

    @Override
    public String path() {
      return "/plcs/{plc}/blocks/instancedb";
    }

    @Override
    public String summary() {
      return "Create instance DB " + name + " of " + instanceOfName;
    }
  }

  record Compile() implements Step {
    @Override
    public String op() {
      return "compile";
    }

    @Override
    public String path() {
      return "/plcs/{plc}/compile";
    }

    @Override
    public String summary() {
      return "Compile the PLC";
    }
  }
}
