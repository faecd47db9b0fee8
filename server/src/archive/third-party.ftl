Third-party software in Sluice

Each library is shipped unchanged, as its own jar in lib/, and keeps there whatever licence and
notice files its makers put into it. Where a choice of licences is offered, Sluice takes the most
permissive. Sources are published beside each artifact, under the same Maven coordinates.

Two works are inside sluice-server.jar: the Ace editor, whose licence is LICENSE-ace.txt, and a
parser generated from the grammar template of Apache Calcite (Copyright The Apache Software
Foundation, Apache License 2.0).

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version}
    ${entry.getValue()?join(", ")}<#if library.url??>
    ${library.url}</#if>
</#list>
