<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <fileSets>
    <!-- The very jars that ./candor runs. -->
    <fileSet>
      <directory>../cli/target/lib</directory>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>CONTRIBUTING.md</include>
        <include>LICENSE</include>
        <include>deploy/**</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
        <exclude>**/*.token</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>bin/candor</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../launcher.sh</source>
      <outputDirectory>libexec</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>completion.bash</source>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
      <destName>candor</destName>
      <fileMode>0644</fileMode>
    </file>
  </files>
</assembly>
