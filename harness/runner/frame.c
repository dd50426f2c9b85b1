#include "frame.h"

#include "hal.h"
#include "payloads.h"

#define MAGIC 0x5a5150a5u

struct __attribute__((packed)) prefix {
    uint32_t magic;
    uint8_t type;
    uint32_t length;
};

/* Weak, so that a target with fast constants can bring a table. */
__attribute__((weak)) uint32_t frame_crc(uint32_t crc, const void *data, size_t length) {
    const uint8_t *bytes = data;
    crc = ~crc;
    for (size_t i = 0; i < length; i++) {
        crc ^= bytes[i];
#pragma GCC unroll 8
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ (FRAME_CRC_POLYNOMIAL & -(crc & 1));
        }
    }
    return ~crc;
}

static uint32_t checksum(const struct prefix *prefix, const void *head, size_t head_bytes,
                         const void *body) {
    uint32_t crc = frame_crc(0, &prefix->type, sizeof *prefix - sizeof prefix->magic);
    crc = frame_crc(crc, head, head_bytes);
    return frame_crc(crc, body, prefix->length - head_bytes);
}

void frame_send(enum frame_type type, const void *head, size_t head_bytes, const void *body,
                size_t body_bytes) {
    struct prefix prefix = {MAGIC, (uint8_t)type, (uint32_t)(head_bytes + body_bytes)};
    uint32_t crc = checksum(&prefix, head, head_bytes, body);
    hal_write((const uint8_t *)&prefix, sizeof prefix);
    hal_write(head, head_bytes);
    hal_write(body, body_bytes);
    hal_write((const uint8_t *)&crc, sizeof crc);
}

bool frame_receive(enum frame_type type, void *head, size_t head_bytes, void *body,
                   size_t *body_bytes, enum body_place place) {
    struct prefix prefix;
    uint32_t crc;
    hal_read((uint8_t *)&prefix, sizeof prefix);
    if (prefix.magic != MAGIC || prefix.type != type || prefix.length < head_bytes ||
        prefix.length - head_bytes > *body_bytes) {
        return false;
    }
    size_t spare = *body_bytes - (prefix.length - head_bytes);
    *body_bytes -= spare;
    body = (uint8_t *)body + (place == BODY_AT_END ? spare : 0);
    hal_read(head, head_bytes);
    hal_read(body, *body_bytes);
    hal_read((uint8_t *)&crc, sizeof crc);
    return crc == checksum(&prefix, head, head_bytes, body);
}

void runner_fault(enum fault_cause cause, uintptr_t pc, uintptr_t address, uintptr_t sp) {
    struct fault fault = {cause, pc, address, sp};
    frame_send(FRAME_FAULT, &fault, sizeof fault, NULL, 0);
    hal_exit();
}
