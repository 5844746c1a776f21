<?xml version="1.0" encoding="utf-8"?>
<UANodeSet xmlns="http://opcfoundation.org/UA/2011/03/UANodeSet.xsd">
  <NamespaceUris>
    <Uri>urn:test:kiln</Uri>
  </NamespaceUris>
  <Models>
    <Model ModelUri="urn:test:kiln" XmlSchemaUri="urn:test:kiln:xml" Version="1.0">
      <RequiredModel ModelUri="http://opcfoundation.org/UA/" />
    </Model>
  </Models>
  <Aliases>
    <Alias Alias="Double">i=11</Alias>
    <Alias Alias="String">i=12</Alias>
    <Alias Alias="HasEncoding">i=38</Alias>
    <Alias Alias="HasSubtype">i=45</Alias>
    <Alias Alias="Step">ns=1;s=Step</Alias>
  </Aliases>
  <UADataType NodeId="ns=1;s=Gas" BrowseName="1:Gas">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=29</Reference>
    </References>
    <Definition Name="1:Gas">
      <Field Name="Air" Value="0" />
      <Field Name="Argon" Value="5" />
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;s=Fans" BrowseName="1:Fans">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=7</Reference>
    </References>
    <Definition Name="1:Fans" IsOptionSet="true">
      <Field Name="Front" Value="0" />
      <Field Name="Roof" Value="31" />
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;s=Doors" BrowseName="1:Doors">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=12755</Reference>
      <Reference ReferenceType="i=46">ns=1;i=6002</Reference>
    </References>
  </UADataType>
  <UAVariable NodeId="ns=1;i=6002" BrowseName="OptionSetValues">
    <Value>
      <ListOfLocalizedText xmlns="http://opcfoundation.org/UA/2008/02/Types.xsd">
        <LocalizedText>
          <Text>Inlet</Text>
        </LocalizedText>
      </ListOfLocalizedText>
    </Value>
  </UAVariable>
  <UAVariable NodeId="ns=1;i=6003" BrowseName="EnumValues">
    <References>
      <Reference ReferenceType="i=46" IsForward="false">ns=1;s=Gas</Reference>
    </References>
    <Value>
      <ListOfExtensionObject xmlns="http://opcfoundation.org/UA/2008/02/Types.xsd">
        <ExtensionObject>
          <Body><EnumValueType><Value>0</Value><DisplayName><Text>Air</Text></DisplayName></EnumValueType></Body>
        </ExtensionObject>
        <ExtensionObject>
          <Body><EnumValueType><Value>5</Value><DisplayName><Text>Argon</Text></DisplayName></EnumValueType></Body>
        </ExtensionObject>
      </ListOfExtensionObject>
    </Value>
  </UAVariable>
  <UADataType NodeId="ns=1;s=Lot" BrowseName="1:Lot">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">String</Reference>
    </References>
  </UADataType>
  <UADataType NodeId="ns=1;s=Step" BrowseName="1:Step">
    <Description>One part of a firing &amp; its &lt;target&gt;.</Description>
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=22</Reference>
      <Reference ReferenceType="HasSubtype">ns=1;s=Ramp</Reference>
    </References>
    <Definition Name="1:Step">
      <Field Name="Celsius" DataType="Double">
        <Description>In °C.</Description>
      </Field>
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;s=Ramp" BrowseName="1:Ramp">
    <Definition Name="1:Ramp">
      <Field Name="Rate" DataType="Double" IsOptional="true" />
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;s=Stop" BrowseName="1:Stop">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=12756</Reference>
    </References>
    <Definition Name="1:Stop" IsUnion="true">
      <Field Name="After" DataType="i=290" />
      <Field Name="Cones" DataType="i=5" ValueRank="1" />
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;s=Size" BrowseName="1:Größe">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=22</Reference>
    </References>
    <Definition Name="1:Größe">
      <Field Name="Höhe in µm" DataType="i=8" />
    </Definition>
  </UADataType>
  <UADataType NodeId="ns=1;s=Firing" BrowseName="1:Firing">
    <References>
      <Reference ReferenceType="HasSubtype" IsForward="false">i=22</Reference>
    </References>
    <Definition Name="1:Firing">
      <Field Name="Lot" DataType="ns=1;s=Lot" MaxStringLength="8" />
      <Field Name="Gas" DataType="ns=1;s=Gas" />
      <Field Name="Fans" DataType="ns=1;s=Fans" />
      <Field Name="Doors" DataType="ns=1;s=Doors" />
      <Field Name="Steps" DataType="Step" ValueRank="1" ArrayDimensions="3" AllowSubTypes="true" />
      <Field Name="Stop" DataType="ns=1;s=Stop" />
      <Field Name="Size" DataType="ns=1;s=Size" />
      <Field Name="Limits" DataType="i=884" ValueRank="1" />
      <Field Name="Refirings" DataType="ns=1;s=Firing" ValueRank="1" />
    </Definition>
  </UADataType>
  <UAObject NodeId="ns=1;i=5001" BrowseName="Default Binary">
    <References>
      <Reference ReferenceType="HasEncoding" IsForward="false">Step</Reference>
    </References>
  </UAObject>
  <UAVariable NodeId="ns=1;i=6001" BrowseName="1:Current" DataType="ns=1;s=Firing" />
</UANodeSet>
