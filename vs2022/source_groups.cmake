# Makes a generated solution show each source in its own folder. Groups are inherited only by folders that
# are added later, so this comes first.
file(GLOB_RECURSE sources app/* kernels/* render/* tests/* vs2022/*)
source_group(TREE ${PROJECT_SOURCE_DIR} FILES ${sources})
