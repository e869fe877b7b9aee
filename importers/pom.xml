<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.candor</groupId>
    <artifactId>candor</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>candor-importers</artifactId>
  <description>Other schedulers' files, translated.</description>

  <dependencies>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-simulator</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
