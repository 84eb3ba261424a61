#include "render/formats/toml_shim.h"

#include <toml++/toml.h>

#include <cstdio>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

struct TomlDocument {
    struct Item {
        std::string path, text;
        int line;
        bool is_float;
    };
    std::vector<Item> items;
};

static std::string text_of(const toml::node &node)
{
    if (const auto *text = node.as_string())
        return text->get();
    std::ostringstream out;
    if (node.is_value())
        out << toml::toml_formatter(node, toml::format_flags::none);
    return out.str();
}

static void flatten(const toml::node &node, const std::string &path, int depth, TomlDocument &document)
{
    constexpr int max_depth = 3;
    constexpr size_t max_key_size = 64;
    document.items.push_back(
        {path, text_of(node), static_cast<int>(node.source().begin.line), node.is_floating_point()});
    if (depth == max_depth)
        return;
    std::string prefix = depth ? path + "." : "";
    if (const auto *table = node.as_table())
        for (const auto &[key, child] : *table)
            if (key.length() <= max_key_size)
                flatten(child, prefix + std::string(key.str()), depth + 1, document);
    if (const auto *array = node.as_array())
        for (size_t i = 0; i < array->size(); i++)
            flatten((*array)[i], prefix + std::to_string(i), depth + 1, document);
}

TomlDocument *toml_open(const char *text, TomlFault *fault)
{
    *fault = {};
    try {
        auto document = std::make_unique<TomlDocument>();
        flatten(toml::parse(std::string_view(text)), "", 0, *document);
        return document.release();
    } catch (const toml::parse_error &error) {
        std::snprintf(fault->text, sizeof fault->text, "%s", error.what());
        fault->line = error.source().begin.line ? static_cast<int>(error.source().begin.line) : 1;
    } catch (const std::exception &error) {
        std::snprintf(fault->text, sizeof fault->text, "%s", error.what());
    }
    return nullptr;
}

void toml_close(TomlDocument *document)
{
    delete document;
}

size_t toml_count(const TomlDocument *document)
{
    return document->items.size();
}

TomlValue toml_value(const TomlDocument *document, size_t index)
{
    const TomlDocument::Item &item = document->items[index];
    return {item.path.c_str(), item.text.c_str(), item.line, item.is_float};
}
